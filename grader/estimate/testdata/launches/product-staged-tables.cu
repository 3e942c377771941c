// Compares loops over tables staged in shared memory: small matrix-vector products, structs and searches.
#include "timing.h"

// All grids cover their outputs exactly.
__global__ void dense_24_to_10(const float* weights, const float* in, float* out, int n) {
  __shared__ float w[10][24];
  if (threadIdx.x < 240) w[threadIdx.x / 24][threadIdx.x % 24] = weights[threadIdx.x];
  __syncthreads();
  int sample = blockIdx.x * blockDim.x + threadIdx.x;
  float x[24];
  for (int f = 0; f < 24; f++) x[f] = in[f * n + sample];
  for (int o = 0; o < 10; o++) {
    float y = 0;
    for (int f = 0; f < 24; f++) y += w[o][f] * x[f];
    out[o * n + sample] = fmaxf(y, 0.0f);
  }
}

// A block applies its own 48 x 48 matrix again and again, with a thread for each row.
__global__ void iterate_matrix(const float* matrices, float* out, int steps) {
  __shared__ float m[48][49], v[48];
  int row = threadIdx.x;
  for (int r = 0; r < 48; r++) m[r][row] = matrices[(blockIdx.x * 48 + r) * 48 + row];
  v[row] = 1;
  __syncthreads();
  for (int s = 0; s < steps; s++) {
    float next = 0;
    for (int c = 0; c < 48; c++) next += m[row][c] * v[c];
    __syncthreads();
    v[row] = next * (1.0f / 24);
    __syncthreads();
  }
  out[blockIdx.x * 48 + row] = v[row];
}

struct Circle {
  float x, y, radius;
  int colour;
};

__global__ void paint_circles(const Circle* circles, int count, int* picture) {
  __shared__ Circle list[128];
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  if (t < count) list[t] = circles[t];
  __syncthreads();
  int px = blockIdx.x * blockDim.x + threadIdx.x, py = blockIdx.y * blockDim.y + threadIdx.y;
  int colour = 0;
  for (int c = 0; c < count; c++) {
    float dx = px - list[c].x, dy = py - list[c].y;
    if (dx * dx + dy * dy < list[c].radius * list[c].radius) colour = list[c].colour;
  }
  picture[py * gridDim.x * blockDim.x + px] = colour;
}

__global__ void nearest_point(const float3* queries, const float3* cloud, int size, int* nearest) {
  __shared__ float3 tile[128];
  int i = blockIdx.x * 128 + threadIdx.x, found = 0;
  float3 q = queries[i];
  float least = 1e30f;
  for (int start = 0; start < size; start += 128) {
    tile[threadIdx.x] = cloud[start + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < 128; j++) {
      float dx = tile[j].x - q.x, dy = tile[j].y - q.y, dz = tile[j].z - q.z;
      float d = dx * dx + dy * dy + dz * dz;
      if (d < least) least = d, found = start + j;
    }
    __syncthreads();
  }
  nearest[i] = found;
}

struct Bone {
  float m[3][4];
};

__global__ void skin(const Bone* bones, const float4* vertices, const int* choices, float4* out) {
  __shared__ Bone palette[40];
  if (threadIdx.x < 40) palette[threadIdx.x] = bones[threadIdx.x];
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x, choice = choices[i];
  float4 p = vertices[i];
  float moved[3] = {};
  for (int b = 0; b < 3; b++, choice /= 40) {
    const Bone& bone = palette[choice % 40];
    for (int r = 0; r < 3; r++)
      moved[r] += bone.m[r][0] * p.x + bone.m[r][1] * p.y + bone.m[r][2] * p.z + bone.m[r][3];
  }
  out[i] = make_float4(moved[0], moved[1], moved[2], 3);
}

__global__ void bucket_of(const int* edges, int count, const int* keys, int n, int* bucket) {
  extern __shared__ int sorted[];
  for (int e = threadIdx.x; e < count; e += blockDim.x) sorted[e] = edges[e];
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int key = keys[i], low = 0, high = count;
    while (low < high) {
      int middle = (low + high) / 2;
      if (sorted[middle] < key) low = middle + 1;
      else high = middle;
    }
    bucket[i] = low;
  }
}

__global__ void find_first(const int* table, const int* keys, int* position) {
  __shared__ int entries[96];
  if (threadIdx.x < 96) entries[threadIdx.x] = table[threadIdx.x] % 128;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x, key = keys[i] % 128, at = -1;
  for (int e = 0; e < 96; e++)
    if (entries[e] == key) {
      at = e;
      break;
    }
  position[i] = at;
}

int main() {
  const int N = 1 << 20;
  Buffer<float> in(random_values<float>(8 * N, 1000, 0.001)), weights(random_values<float>(4096, 1000, 0.001));
  Buffer<float> out(4 * N);
  Buffer<int> keys(random_values<int>(N, 64000)), result(N);
  std::vector<int> host_edges = random_values<int>(2000, 64000);
  std::sort(host_edges.begin(), host_edges.end());
  std::vector<Circle> host_circles(75);
  for (Circle& c : host_circles)
    c = {float(next_random() % 640), float(next_random() % 480), float(10 + next_random() % 50), int(next_random() % 256)};
  Buffer<int> edges(host_edges);
  Buffer<Circle> circles(host_circles);

  time_launch("dense-24-to-10", [&] { dense_24_to_10<<<1300, 256>>>(weights, in, out, 1300 * 256); });
  time_launch("iterate-48x48", [&] { iterate_matrix<<<900, 48>>>(in, out, 30); });
  time_launch("circles-75", [&] { paint_circles<<<dim3(40, 30), dim3(16, 16)>>>(circles, 75, result); });
  time_launch("nearest-of-1024", [&] {
    nearest_point<<<160, 128>>>((const float3*)in.data, (const float3*)weights.data, 1024, result);
  });
  time_launch("skin-3-of-40-bones", [&] {
    skin<<<4096, 256>>>((const Bone*)weights.data, (const float4*)in.data, keys, (float4*)out.data);
  });
  time_launch("binary-search-2000", [&] { bucket_of<<<528, 256, 2000 * sizeof(int)>>>(edges, 2000, keys, N, result); });
  time_launch("linear-search-96", [&] { find_first<<<2000, 256>>>(keys, keys.data + 1024, result); });
  return 0;
}

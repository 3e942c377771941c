// Compares gathers: rotated images, bags of embeddings, mesh triangles and probes of a hash table.
#include <cmath>

#include "timing.h"

__global__ void rotate_bilinear(const float* src, float* dst, int side, float c, float s) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;
  float mid = side * 0.5f;
  float u = c * (x - mid) - s * (y - mid) + mid, v = s * (x - mid) + c * (y - mid) + mid;
  float value = 0;
  if (u >= 0 && v >= 0 && u < side - 1 && v < side - 1) {
    int iu = (int)u, iv = (int)v;
    float a = u - iu, b = v - iv;
    const float* p = src + iv * side + iu;
    value = (1 - b) * ((1 - a) * p[0] + a * p[1]) + b * ((1 - a) * p[side] + a * p[side + 1]);
  }
  dst[y * side + x] = value;
}

__global__ void embedding_bag(const float* table, const int* ids, float* out, int per_bag) {
  float sum = 0;
  for (int k = 0; k < per_bag; k++) sum += table[(size_t)ids[blockIdx.x * per_bag + k] * blockDim.x + threadIdx.x];
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void triangle_areas(const float3* points, const int3* corners, float* area, int count) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= count) return;
  int3 k = corners[t];
  float3 a = points[k.x], b = points[k.y], c = points[k.z];
  float ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z, vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
  float nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
  area[t] = 0.5f * sqrtf(nx * nx + ny * ny + nz * nz);
}

__host__ __device__ inline unsigned home(unsigned key, int bits) { return key * 2654435761u >> (32 - bits); }

__global__ void contains(const unsigned* slots, int bits, const unsigned* keys, int* found, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned key = keys[i], at = home(key, bits);
  while (slots[at] != 0 && slots[at] != key) at = (at + 1) & ((1u << bits) - 1);
  found[i] = slots[at] == key;
}

int main() {
  Buffer<float> data(random_values<float>(32000000, 1000, 0.001)), out(3200 * 3200);
  time_launch("rotate-10-degrees-3200", [&] {
    rotate_bilinear<<<dim3(200, 200), dim3(16, 16)>>>(data, out, 3200, cosf(0.1745f), sinf(0.1745f));
  });
  time_launch("rotate-75-degrees-1600", [&] {
    rotate_bilinear<<<dim3(50, 200), dim3(32, 8)>>>(data, out, 1600, cosf(1.309f), sinf(1.309f));
  });

  Buffer<int> many(random_values<int>(20000 * 20, 500000)), few(random_values<int>(8192 * 30, 20000));
  time_launch("bags-large-table", [&] { embedding_bag<<<20000, 64>>>(data, many, out, 20); });
  time_launch("bags-small-table", [&] { embedding_bag<<<8192, 128>>>(data, few, out, 30); });

  const int triangles = 2000000, points = 1000000;
  std::vector<int3> near(triangles), far(triangles);
  for (int t = 0; t < triangles; t++) {
    int p = t / 2;
    near[t] = make_int3(p, (p + 1 + t % 2 * 1000) % points, (p + 1000) % points);
  }
  far = near;
  for (int t = triangles - 1; t > 0; t--) std::swap(far[t], far[next_random() % (t + 1)]);
  Buffer<int3> ordered(near), shuffled(far);
  const float3* xyz = (const float3*)data.data;
  time_launch("mesh-ordered", [&] { triangle_areas<<<7813, 256>>>(xyz, ordered, out, triangles); });
  time_launch("mesh-shuffled", [&] { triangle_areas<<<7813, 256>>>(xyz, shuffled, out, triangles); });

  const int bits = 22, queries = 2000000;
  std::vector<unsigned> table(1 << bits), asked(queries);
  for (int i = 0; i < queries; i++) {
    unsigned key = next_random(), at = home(key, bits);
    while (table[at]) at = (at + 1) % table.size();
    table[at] = key;
    asked[i] = i % 3 ? key : next_random();
  }
  Buffer<unsigned> slots(table), keys(asked);
  Buffer<int> found(queries);
  time_launch("hash-probes", [&] { contains<<<7813, 256>>>(slots, bits, keys, found, queries); });
  return 0;
}

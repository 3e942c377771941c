// Compares constant memory read alike by all lanes (atoms, taps, centres) and by data (substitution tables).
#include "timing.h"

__constant__ float4 atoms[1000];
__constant__ float taps[63];
__constant__ unsigned char substitute[256];
__constant__ float prices[8];
__constant__ float3 palette[48];

__global__ void potential(float* grid, int side, int count) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float energy = 0;
  for (int a = 0; a < count; a++) {
    float dx = 0.1f * x - atoms[a].x, dy = 0.1f * y - atoms[a].y;
    energy += atoms[a].w * rsqrtf(dx * dx + dy * dy + atoms[a].z * atoms[a].z);
  }
  grid[y * side + x] = energy;
}

__global__ void low_pass(const float* in, float* out) {
  __shared__ float window[256 + 62];
  int base = blockIdx.x * 256;
  for (int i = threadIdx.x; i < 256 + 62; i += 256) window[i] = in[base + i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 63; k++) sum += taps[k] * window[threadIdx.x + k];
  out[base + threadIdx.x] = sum;
}

__global__ void encipher(const unsigned char* in, unsigned char* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = substitute[in[i]];
}

__global__ void encipher_shared(const uchar4* in, uchar4* out, int n) {
  __shared__ unsigned char table[256];
  table[threadIdx.x] = substitute[threadIdx.x];
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
    uchar4 v = in[i];
    out[i] = make_uchar4(table[v.x], table[v.y], table[v.z], table[v.w]);
  }
}

__global__ void bill(const unsigned char* kind, const float* amount, float* cost) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  cost[i] = amount[i] * prices[kind[i] % 8];
}

__global__ void closest_colour(const float3* pixels, unsigned char* index, int colours) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
  float3 p = pixels[i];
  float least = 1e9f;
  for (int c = 0; c < colours; c++) {
    float r = p.x - palette[c].x, g = p.y - palette[c].y, b = p.z - palette[c].z, d = r * r + g * g + b * b;
    if (d < least) least = d, best = c;
  }
  index[i] = best;
}

int main() {
  std::vector<float> numbers = random_values<float>(4000, 1000, 0.03);
  for (float& number : numbers) number += 0.5f;
  check(cudaMemcpyToSymbol(atoms, numbers.data(), sizeof atoms));
  check(cudaMemcpyToSymbol(taps, numbers.data(), sizeof taps));
  check(cudaMemcpyToSymbol(prices, numbers.data(), sizeof prices));
  check(cudaMemcpyToSymbol(palette, numbers.data(), sizeof palette));
  check(cudaMemcpyToSymbol(substitute, random_values<unsigned char>(256, 256).data(), 256));
  const int n = 10240000, bytes = 40000000;
  Buffer<float> in(random_values<float>(n, 1000, 0.03)), out(n);
  Buffer<unsigned char> plain(random_values<unsigned char>(bytes, 256)), coded(bytes);
  time_launch("potential-1000-atoms", [&] { potential<<<dim3(16, 16), dim3(16, 16)>>>(out, 256, 1000); });
  time_launch("potential-60-atoms", [&] { potential<<<dim3(32, 128), dim3(32, 8)>>>(out, 1024, 60); });
  time_launch("63-taps", [&] { low_pass<<<12000, 256>>>(in, out); });
  time_launch("substitute-constant-4m", [&] { encipher<<<16000, 256>>>(plain, coded); });
  time_launch("substitute-shared-40m", [&] {
    encipher_shared<<<1056, 256>>>((const uchar4*)plain.data, (uchar4*)coded.data, bytes / 4);
  });
  time_launch("eight-prices", [&] { bill<<<n / 256, 256>>>(plain, in, out); });
  time_launch("palette", [&] { closest_colour<<<3600, 256>>>((const float3*)in.data, coded, 48); });
  return 0;
}

// Compares shared-memory reads by stride and width, broadcasts, and random table look-ups.
#include "timing.h"

__device__ float fold(float v) { return v; }
__device__ double fold(double v) { return v; }
__device__ float fold(float4 v) { return (v.x + v.y) + (v.z + v.w); }

template <class T>
__global__ void strided(const T* in, float* out, int stride, int rounds) {
  __shared__ T tile[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) tile[i] = in[i];
  __syncthreads();
  const T* mine = tile + threadIdx.x % 32 * stride + threadIdx.x / 32;
  decltype(fold(T())) sum = 0;
#pragma unroll 8
  for (int r = 0; r < rounds; r++) sum += fold(mine[r]);
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void table_hash(const unsigned* table, unsigned* out, int rounds) {
  __shared__ unsigned box[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) box[i] = table[i];
  __syncthreads();
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x, h = id * 2654435761u;
  for (int r = 0; r < rounds; r++) h = box[h & 255] ^ (h >> 8);
  out[id] = h;
}

// Each thread keeps 32 counters in a row of shared memory.
template <int PITCH>
__global__ void private_rows(const float* in, float* out, int rounds) {
  __shared__ float rows[128][PITCH];
  float* row = rows[threadIdx.x];
  for (int k = 0; k < 32; k++) row[k] = 0;
  for (int r = 0; r < rounds; r++) row[r * 7 % 32] += in[r + threadIdx.x];
  float best = 0;
  for (int k = 0; k < 32; k++) best = fmaxf(best, row[k]);
  out[blockIdx.x * 128 + threadIdx.x] = best;
}

int main() {
  Buffer<float> in(random_values<float>(8192, 100, 0.01)), out(1056 * 256);
  Buffer<double> doubles(random_values<double>(2048, 100, 0.01));
  Buffer<unsigned> table(random_values<unsigned>(256, 0xffffffffu)), hashes(1056 * 256);
  time_launch("broadcast", [&] { strided<float><<<1056, 256>>>(in, out, 0, 600); });
  time_launch("stride-2", [&] { strided<float><<<1056, 256>>>(in, out, 2, 400); });
  time_launch("stride-32", [&] { strided<float><<<1056, 256>>>(in, out, 32, 400); });
  time_launch("double-stride-4", [&] { strided<double><<<528, 256>>>(doubles, out, 4, 800); });
  time_launch("float4", [&] { strided<float4><<<528, 256>>>((float4*)in.data, out, 1, 500); });
  time_launch("random-table", [&] { table_hash<<<1000, 192>>>(table, hashes, 400); });
  time_launch("rows-unpadded", [&] { private_rows<32><<<1500, 128>>>(in, out, 300); });
  time_launch("rows-padded", [&] { private_rows<33><<<1500, 128>>>(in, out, 300); });
  return 0;
}

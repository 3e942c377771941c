// Compares the classic shared-memory tree sums, from interleaved addressing to many elements a thread.
#include "timing.h"

__global__ void interleavedModulo(const int* in, int* out, unsigned n) {
  extern __shared__ int sdata[];
  unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
  sdata[tid] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    if (tid % (2 * s) == 0) sdata[tid] += sdata[tid + s];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = sdata[0];
}

__global__ void interleavedStrided(const int* in, int* out, unsigned n) {
  extern __shared__ int sdata[];
  unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
  sdata[tid] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    unsigned index = 2 * s * tid;
    if (index < blockDim.x) sdata[index] += sdata[index + s];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = sdata[0];
}

template <int LOADS>
__global__ void sequential(const int* in, int* out, unsigned n) {
  extern __shared__ int sdata[];
  unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x * LOADS + tid;
  int sum = 0;
  for (int k = 0; k < LOADS; k++, i += blockDim.x)
    if (i < n) sum += in[i];
  sdata[tid] = sum;
  __syncthreads();
  for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
    if (tid < s) sdata[tid] += sdata[tid + s];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = sdata[0];
}

template <unsigned BLOCK>
__global__ void unrolledGridStride(const int* in, int* out, unsigned n) {
  __shared__ int sdata[BLOCK];
  unsigned tid = threadIdx.x;
  int sum = 0;
  for (unsigned i = blockIdx.x * BLOCK + tid; i < n; i += BLOCK * gridDim.x) sum += in[i];
  sdata[tid] = sum;
  __syncthreads();
#pragma unroll
  for (unsigned s = BLOCK / 2; s >= 32; s >>= 1) {
    if (tid < s) sdata[tid] = sum += sdata[tid + s];
    __syncthreads();
  }
  if (tid < 32) {
    for (int d = 16; d > 0; d >>= 1) sum += __shfl_down_sync(0xffffffff, sum, d);
    if (tid == 0) out[blockIdx.x] = sum;
  }
}

int main() {
  const unsigned n = 1 << 22, big = 1 << 25;
  Buffer<int> in(random_values<int>(big, 50)), out(n / 64);
  time_launch("modulo", [&] { interleavedModulo<<<n / 256, 256, 1024>>>(in, out, n); });
  time_launch("strided", [&] { interleavedStrided<<<n / 256, 256, 1024>>>(in, out, n); });
  time_launch("sequential", [&] { sequential<1><<<n / 256, 256, 1024>>>(in, out, n); });
  time_launch("sequential-1024", [&] { sequential<1><<<n / 1024, 1024, 4096>>>(in, out, n); });
  time_launch("add-on-load", [&] { sequential<2><<<n / 256, 128, 512>>>(in, out, n); });
  time_launch("sixteen-loads-32M", [&] { sequential<16><<<big / 4096, 256, 1024>>>(in, out, big); });
  time_launch("grid-stride-32M", [&] { unrolledGridStride<256><<<2048, 256>>>(in, out, big); });
  time_launch("one-block", [&] { unrolledGridStride<1024><<<1, 1024>>>(in, out, n); });
  return 0;
}

// Compares dot products: chunks per thread, shuffles, float4 loads, cooperative groups, CUB and double.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cub/block/block_reduce.cuh>

#include "timing.h"

namespace cg = cooperative_groups;

template <class T>
__device__ T warp_sum(T v) {
  for (int offset = 16; offset; offset /= 2) v += __shfl_xor_sync(~0u, v, offset);
  return v;
}

__global__ void dot_chunks(const float* a, const float* b, float* partial, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  int chunk = (n + threads - 1) / threads;
  float sum = 0;
  for (int i = t * chunk; i < min(n, (t + 1) * chunk); ++i) sum += a[i] * b[i];
  partial[t] = sum;
}

template <class T>
__global__ void dot_shuffle(const T* a, const T* b, T* result, int n) {
  __shared__ T warps[32];
  T sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = warp_sum(threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : T(0));
    if (threadIdx.x == 0) atomicAdd(result, sum);
  }
}

__global__ void dot_float4(const float4* __restrict__ a, const float4* __restrict__ b, float* result, int n4) {
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n4; i += gridDim.x * blockDim.x) {
    float4 x = a[i], y = b[i];
    sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
  }
  sum = cg::reduce(tile, sum, cg::plus<float>());
  if (tile.thread_rank() == 0) atomicAdd(result, sum);
}

__global__ void dot_cub(const float* a, const float* b, float* partial, int n) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage temp;
  float products[8];
  for (int k = 0; k < 8; ++k) {
    int i = blockIdx.x * 1024 + k * 128 + threadIdx.x;
    products[k] = i < n ? a[i] * b[i] : 0.f;
  }
  float sum = Reduce(temp).Sum(products);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

int main() {
  const int n = 20000000, small = 3000000, nd = 9000000;
  Buffer<float> a(random_values<float>(n, 1000, 1e-3)), b(random_values<float>(n, 1000, 1e-3)), out(1 << 17);
  Buffer<double> x(random_values<double>(nd, 1000, 1e-3)), y(random_values<double>(nd, 1000, 1e-3)), total(1);
  time_launch("chunk-per-thread", [&] { dot_chunks<<<256, 256>>>(a, b, out, 8 << 20); });
  time_launch("shuffle", [&] { dot_shuffle<float><<<1056, 256>>>(a, b, out, n); });
  time_launch("shuffle-32-blocks", [&] { dot_shuffle<float><<<32, 256>>>(a, b, out, n); });
  time_launch("shuffle-3M-one-each", [&] { dot_shuffle<float><<<(small + 191) / 192, 192>>>(a, b, out, small); });
  time_launch("float4-tiles", [&] { dot_float4<<<528, 512>>>((float4*)a.data, (float4*)b.data, out, n / 4); });
  time_launch("cub", [&] { dot_cub<<<(n + 1023) / 1024, 128>>>(a, b, out, n); });
  time_launch("double", [&] { dot_shuffle<double><<<264, 1024>>>(x, y, total, nd); });
  return 0;
}

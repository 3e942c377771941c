// Compares shuffle scans, CUB BlockScan with two load patterns, and running sums along rows.
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#include "timing.h"

__device__ int WarpInclusive(int v) {
  const int lane = threadIdx.x & 31;
#pragma unroll
  for (int d = 1; d < 32; d <<= 1) {
    const int up = __shfl_up_sync(0xffffffffu, v, d);
    if (lane >= d) v += up;
  }
  return v;
}

// Each block walks over `tiles` tiles and carries the total along.
__global__ void ShuffleScan(const int* in, int* out, int tiles) {
  __shared__ int totals[32];
  const int lane = threadIdx.x & 31, warp = threadIdx.x >> 5, warps = blockDim.x >> 5;
  int carry = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    const int i = (blockIdx.x * tiles + tile) * blockDim.x + threadIdx.x;
    const int v = WarpInclusive(in[i]);
    if (lane == 31) totals[warp] = v;
    __syncthreads();
    if (warp == 0) totals[lane] = WarpInclusive(lane < warps ? totals[lane] : 0);
    __syncthreads();
    out[i] = carry + v + (warp ? totals[warp - 1] : 0);
    carry += totals[31];
    __syncthreads();
  }
}

template <int kThreads, int kItems, cub::BlockLoadAlgorithm kLoad, cub::BlockStoreAlgorithm kStore>
__global__ void CubScan(const int* in, int* out) {
  using Load = cub::BlockLoad<int, kThreads, kItems, kLoad>;
  using Scan = cub::BlockScan<int, kThreads>;
  using Store = cub::BlockStore<int, kThreads, kItems, kStore>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Scan::TempStorage scan;
    typename Store::TempStorage store;
  } temp;
  int items[kItems];
  const int offset = blockIdx.x * kThreads * kItems;
  Load(temp.load).Load(in + offset, items);
  __syncthreads();
  Scan(temp.scan).ExclusiveSum(items, items);
  __syncthreads();
  Store(temp.store).Store(out + offset, items);
}

__global__ void AddBlockOffsets(int* data, const int* offsets) {
  data[blockIdx.x * blockDim.x + threadIdx.x] += offsets[blockIdx.x];
}

__global__ void RunningSum(const int* in, int* out, int lines, int length, int line_step, int step) {
  const int line = blockIdx.x * blockDim.x + threadIdx.x;
  if (line >= lines) return;
  int sum = 0;
  for (int k = 0, i = line * line_step; k < length; ++k, i += step) out[i] = sum += in[i];
}

int main() {
  constexpr int kN = 1 << 24;
  Buffer<int> in(random_values<int>(kN, 16)), out(kN);
  time_launch("shuffle-4M", [&] { ShuffleScan<<<16384, 256>>>(in, out, 1); });
  time_launch("shuffle-single-block", [&] { ShuffleScan<<<1, 1024>>>(in, out, 1000); });
  time_launch("shuffle-132-carries", [&] { ShuffleScan<<<132, 512>>>(in, out, 100); });
  time_launch("cub-direct", [&] {
    CubScan<128, 16, cub::BLOCK_LOAD_DIRECT, cub::BLOCK_STORE_DIRECT><<<kN / 2048, 128>>>(in, out);
  });
  time_launch("cub-transposed", [&] {
    CubScan<256, 8, cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_STORE_WARP_TRANSPOSE><<<kN / 2048, 256>>>(in, out);
  });
  time_launch("add-offsets", [&] { AddBlockOffsets<<<kN / 1024, 1024>>>(out, in); });
  time_launch("integral-image-rows", [&] { RunningSum<<<17, 64>>>(in, out, 1080, 1920, 1920, 1); });
  time_launch("integral-image-columns", [&] { RunningSum<<<30, 64>>>(in, out, 1920, 1080, 1, 1920); });
  return 0;
}

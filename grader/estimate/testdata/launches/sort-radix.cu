// Compares the passes of a radix sort: digit counts, scatters, one-bit splits and CUB's block sort.
#include <cub/block/block_radix_sort.cuh>

#include "timing.h"

using u32 = unsigned;

__global__ void count_digits(const u32* keys, u32* counts, int per_block, int shift) {
  __shared__ u32 local[256];
  local[threadIdx.x] = 0;
  __syncthreads();
  for (int k = threadIdx.x; k < per_block; k += 256) atomicAdd(&local[keys[blockIdx.x * per_block + k] >> shift & 255], 1);
  __syncthreads();
  counts[threadIdx.x * gridDim.x + blockIdx.x] = local[threadIdx.x];
}

// Not stable, so it suits the first pass from the top digit.
__global__ void scatter_digits(const u32* keys, const u32* starts, u32* out, int per_block, int shift, u32 mask) {
  __shared__ u32 next[256];
  if (threadIdx.x <= mask) next[threadIdx.x] = starts[threadIdx.x * gridDim.x + blockIdx.x];
  __syncthreads();
  for (int k = threadIdx.x; k < per_block; k += blockDim.x) {
    u32 key = keys[blockIdx.x * per_block + k];
    out[atomicAdd(&next[key >> shift & mask], 1)] = key;
  }
}

__global__ void split_sort(const u32* keys, u32* out, int bits) {
  __shared__ u32 moved[256], ones[8];
  u32 t = threadIdx.x, key = keys[blockIdx.x * 256 + t];
  for (int b = 0; b < bits; ++b) {
    u32 bit = key >> b & 1, vote = __ballot_sync(~0u, bit);
    if (t % 32 == 0) ones[t / 32] = __popc(vote);
    __syncthreads();
    u32 before = __popc(vote & ((1u << t % 32) - 1)), total = 0;
    for (u32 w = 0; w < 8; ++w) {
      total += ones[w];
      if (w < t / 32) before += ones[w];
    }
    moved[bit ? 256 - total + before : t - before] = key;
    __syncthreads();
    key = moved[t];
  }
  out[blockIdx.x * 256 + t] = key;
}

template <int THREADS, int ITEMS>
__global__ void cub_sort(const u32* keys, u32* out) {
  using Sort = cub::BlockRadixSort<u32, THREADS, ITEMS>;
  __shared__ typename Sort::TempStorage temp;
  u32 mine[ITEMS];
  int base = blockIdx.x * THREADS * ITEMS + threadIdx.x;
  for (int k = 0; k < ITEMS; ++k) mine[k] = keys[base + k * THREADS];
  Sort(temp).SortBlockedToStriped(mine);
  for (int k = 0; k < ITEMS; ++k) out[base + k * THREADS] = mine[k];
}

static std::vector<u32> digit_starts(const std::vector<u32>& keys, int per_block, int shift, u32 mask) {
  size_t blocks = keys.size() / per_block;
  std::vector<u32> starts(blocks * (mask + 1));
  for (size_t i = 0; i < keys.size(); ++i) ++starts[(keys[i] >> shift & mask) * blocks + i / per_block];
  u32 sum = 0;
  for (u32& s : starts) sum += s, s = sum - s;
  return starts;
}

int main() {
  const int blocks = 3000, per_block = 4096, n = blocks * per_block;
  auto host = random_values<u32>(n, 0xffffffffu);
  Buffer<u32> keys(host), out(n), counts(256 * blocks);
  Buffer<u32> starts8(digit_starts(host, per_block, 24, 255)), starts2(digit_starts(host, per_block, 30, 3));
  time_launch("count-8-bits", [&] { count_digits<<<blocks, 256>>>(keys, counts, per_block, 24); });
  time_launch("scatter-8-bits", [&] { scatter_digits<<<blocks, 256>>>(keys, starts8, out, per_block, 24, 255); });
  time_launch("scatter-2-bits", [&] { scatter_digits<<<blocks, 512>>>(keys, starts2, out, per_block, 30, 3); });
  time_launch("split-32-bits", [&] { split_sort<<<1000, 256>>>(keys, out, 32); });
  time_launch("split-4-bits", [&] { split_sort<<<8000, 256>>>(keys, out, 4); });
  time_launch("cub-128x8", [&] { cub_sort<128, 8><<<1024, 128>>>(keys, out); });
  time_launch("cub-256x16-few-blocks", [&] { cub_sort<256, 16><<<40, 256>>>(keys, out); });
  return 0;
}

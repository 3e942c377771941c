// Compares weighted and plain histograms from 7 bins to 20 million, in global and shared memory.
#include "timing.h"

__global__ void count_global(const unsigned* hashes, int n, int* bins, unsigned num_bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(bins + hashes[i] % num_bins, 1);
}

template <typename Count>
__global__ void weigh_shared(const unsigned* hashes, int n, Count* bins, unsigned num_bins) {
  extern __shared__ __align__(8) unsigned char raw[];
  Count* local = reinterpret_cast<Count*>(raw);
  for (unsigned b = threadIdx.x; b < num_bins; b += blockDim.x) local[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const unsigned h = hashes[i];
    atomicAdd(local + h % num_bins, static_cast<Count>(h >> 28));
  }
  __syncthreads();
  for (unsigned b = threadIdx.x; b < num_bins; b += blockDim.x)
    if (local[b] != 0) atomicAdd(bins + b, local[b]);
}

__global__ void count_matched(const unsigned* hashes, int* bins, unsigned num_bins) {
  const unsigned bin = hashes[blockIdx.x * blockDim.x + threadIdx.x] % num_bins;
  const unsigned peers = __match_any_sync(0xffffffffu, bin);
  if (__ffs(peers) - 1 == threadIdx.x % 32) atomicAdd(bins + bin, __popc(peers));
}

int main() {
  const int n = 6000000, fewer = 1 << 20;
  Buffer<unsigned> hashes(random_values<unsigned>(n, 0xffffffffu));
  Buffer<int> bins(20000000);
  Buffer<float> weights(4096);
  Buffer<double> precise(4096);
  const int blocks = (n + 255) / 256;
  time_launch("global-7", [&] { count_global<<<fewer / 256, 256>>>(hashes, fewer, bins, 7); });
  time_launch("matched-7", [&] { count_matched<<<fewer / 256, 256>>>(hashes, bins, 7); });
  time_launch("global-65536", [&] { count_global<<<blocks, 256>>>(hashes, n, bins, 65536); });
  time_launch("global-20M", [&] { count_global<<<blocks, 256>>>(hashes, n, bins, 20000000); });
  time_launch("shared-int-7", [&] { weigh_shared<int><<<528, 256, 28>>>(hashes, n, bins, 7); });
  time_launch("shared-int-10000", [&] { weigh_shared<int><<<264, 1024, 40000>>>(hashes, n, bins, 10000); });
  time_launch("shared-float-32", [&] { weigh_shared<float><<<528, 256, 128>>>(hashes, n, weights, 32); });
  time_launch("shared-double-1000", [&] { weigh_shared<double><<<396, 384, 8000>>>(hashes, n, precise, 1000); });
  return 0;
}

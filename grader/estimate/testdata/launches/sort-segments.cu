// Compares ways to sort many short lists, by shuffles, ranks, swaps, merges and Shell's gaps, and one global step.
#include "timing.h"

__global__ void warpBitonic(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, key = in[i];
  for (int size = 2; size <= 32; size *= 2)
    for (int gap = size / 2; gap > 0; gap /= 2) {
      int other = __shfl_xor_sync(0xffffffff, key, gap);
      bool keepSmall = ((lane & size) == 0) == ((lane & gap) == 0);
      key = keepSmall ? min(key, other) : max(key, other);
    }
  out[i] = key;
}

__global__ void rankInBlock(const int* in, int* out) {
  extern __shared__ int keys[];
  int t = threadIdx.x, base = blockIdx.x * blockDim.x, mine = keys[t] = in[base + t], rank = 0;
  __syncthreads();
  for (int j = 0; j < blockDim.x; j++) rank += keys[j] < mine || (keys[j] == mine && j < t);
  out[base + rank] = mine;
}

__global__ void brickSort(const int* in, int* out) {
  __shared__ int keys[128];
  int t = threadIdx.x, base = blockIdx.x * 128;
  keys[t] = in[base + t];
  keys[t + 64] = in[base + t + 64];
  __syncthreads();
  for (int round = 0; round < 128; round++) {
    int a = 2 * t + round % 2;
    if (a + 1 < 128 && keys[a] > keys[a + 1]) {
      int larger = keys[a];
      keys[a] = keys[a + 1];
      keys[a + 1] = larger;
    }
    __syncthreads();
  }
  out[base + t] = keys[t];
  out[base + t + 64] = keys[t + 64];
}

__global__ void mergeBySearch(const int* in, int* out) {
  __shared__ int keys[512];
  int at = threadIdx.x, key = in[blockIdx.x * 512 + at];
  for (int run = 1; run < 512; run *= 2) {
    keys[at] = key;
    __syncthreads();
    int first = at & ~(2 * run - 1), inRight = at & run, lo = 0, hi = run;
    const int* other = keys + first + (inRight ? 0 : run);
    while (lo < hi) {
      int mid = (lo + hi) / 2;
      if (other[mid] < key || (inRight && other[mid] == key)) lo = mid + 1;
      else hi = mid;
    }
    at = first + (at & (run - 1)) + lo;
    __syncthreads();
  }
  out[blockIdx.x * 512 + at] = key;
}

__global__ void shellPerThread(const int* in, int* out, int length) {
  int base = (blockIdx.x * blockDim.x + threadIdx.x) * length;
  int* list = out + base;
  for (int i = 0; i < length; i++) list[i] = in[base + i];
  for (int gap = length / 2; gap > 0; gap /= 2)
    for (int i = gap; i < length; i++) {
      int key = list[i], j = i;
      for (; j >= gap && list[j - gap] > key; j -= gap) list[j] = list[j - gap];
      list[j] = key;
    }
}

__global__ void exchangePairs(const int2* in, int2* out, int size, int gap) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, i = 2 * t - (t & (gap - 1));
  int2 a = in[i], b = in[i + gap];
  bool swap = (a.x > b.x) == ((i & size) == 0);
  out[i] = swap ? b : a;
  out[i + gap] = swap ? a : b;
}

int main() {
  const int n = 1 << 24;
  Buffer<int> in(random_values<int>(n, 1 << 30)), out(n);
  time_launch("warp-bitonic-5m", [&] { warpBitonic<<<20000, 256>>>(in, out); });
  time_launch("rank-lists-of-200", [&] { rankInBlock<<<2000, 200, 800>>>(in, out); });
  time_launch("brick-lists-of-128", [&] { brickSort<<<4000, 64>>>(in, out); });
  time_launch("merge-lists-of-512", [&] { mergeBySearch<<<1200, 512>>>(in, out); });
  time_launch("shell-lists-of-50", [&] { shellPerThread<<<200, 128>>>(in, out, 50); });
  time_launch("global-step-pairs-8m", [&] {
    exchangePairs<<<n / 4 / 256, 256>>>((const int2*)in.data, (int2*)out.data, 1 << 20, 1 << 14);
  });
  return 0;
}

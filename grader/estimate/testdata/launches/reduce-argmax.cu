// Compares ways to find the index of the maximum: one thread, global passes, shared pairs and packed keys.
#include <cfloat>

#include "timing.h"

struct Best {
  float value;
  int index;
};

__global__ void serial(const float* x, int n, int* where) {
  int best = 0;
  for (int i = 1; i < n; ++i)
    if (x[i] > x[best]) best = i;
  *where = best;
}

__global__ void halve(const float* x, int half, Best* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < half) out[i] = x[i] >= x[i + half] ? Best{x[i], i} : Best{x[i + half], i + half};
}

__global__ void sharedPairs(const float* x, int n, Best* out) {
  __shared__ Best best[512];
  Best mine{-FLT_MAX, -1};
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    if (x[i] > mine.value) mine = {x[i], i};
  best[threadIdx.x] = mine;
  for (int s = blockDim.x >> 1; s; s >>= 1) {
    __syncthreads();
    if (threadIdx.x < s && best[threadIdx.x + s].value > best[threadIdx.x].value)
      best[threadIdx.x] = best[threadIdx.x + s];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = best[0];
}

// Non-negative floats order as their bits do.
__global__ void packed(const float* x, int n, unsigned long long* out) {
  unsigned long long key = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    key = max(key, (unsigned long long)__float_as_uint(x[i]) << 32 | (unsigned)i);
  for (int s = 16; s; s >>= 1) key = max(key, __shfl_xor_sync(~0u, key, s));
  if ((threadIdx.x & 31) == 0) atomicMax(out, key);
}

__global__ void perRow(const float* logits, int classes, int* labels) {
  const float* row = logits + (size_t)blockIdx.x * classes;
  Best mine{-FLT_MAX, -1};
  for (int c = threadIdx.x; c < classes; c += 32)
    if (row[c] > mine.value) mine = {row[c], c};
  for (int s = 16; s; s >>= 1) {
    Best other{__shfl_down_sync(~0u, mine.value, s), __shfl_down_sync(~0u, mine.index, s)};
    if (other.value > mine.value) mine = other;
  }
  if (threadIdx.x == 0) labels[blockIdx.x] = mine.index;
}

int main() {
  const int n = 24000000;
  Buffer<float> x(random_values<float>(n, 1 << 24, 1e-4));
  Buffer<Best> best(n / 2);
  Buffer<int> labels(8192);
  Buffer<unsigned long long> key(1);
  time_launch("one-thread", [&] { serial<<<1, 1>>>(x, 30000, labels); });
  time_launch("global-halving-pass", [&] { halve<<<n / 2 / 256, 256>>>(x, n / 2, best); });
  time_launch("shared-pairs-one-each", [&] { sharedPairs<<<4000, 512>>>(x, 4000 * 512, best); });
  time_launch("shared-pairs-grid-stride", [&] { sharedPairs<<<528, 512>>>(x, n, best); });
  time_launch("packed-grid-stride", [&] { packed<<<1024, 128>>>(x, n, key); }, [&] { key.clear(); });
  time_launch("packed-one-each", [&] { packed<<<8192, 256>>>(x, 1 << 21, key); }, [&] { key.clear(); });
  time_launch("rows-of-1000", [&] { perRow<<<6000, 32>>>(x, 1000, labels); });
  time_launch("rows-of-50257", [&] { perRow<<<64, 32>>>(x, 50257, labels); });
  return 0;
}

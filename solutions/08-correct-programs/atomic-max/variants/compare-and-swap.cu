// expect: passed past=weighted_instructions
// Every thread runs a retry loop on one shared word, where the lanes go one at a time.
#include <math.h>

__device__ void raise_to(float* target, float value) {
  int seen = __float_as_int(-INFINITY);
  while (__int_as_float(seen) < value) {
    int expected = seen;
    seen = atomicCAS((int*)target, expected, __float_as_int(value));
    if (seen == expected) break;
  }
}

__global__ void find_max(const float* in, float* result, int n) {
  __shared__ float best;
  int i = blockIdx.x * 256 + threadIdx.x;
  if (threadIdx.x == 0) best = -INFINITY;
  __syncthreads();
  if (i < n) raise_to(&best, in[i]);
  __syncthreads();
  if (threadIdx.x == 0) raise_to(result, best);
}

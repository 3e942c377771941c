// expect: passed
// A tree in shared memory, then the usual loop that starts from a plain read.
#include <float.h>

__global__ void find_max(const float* in, float* result, int n) {
  __shared__ float part[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  part[t] = i < n ? in[i] : -FLT_MAX;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] = fmaxf(part[t], part[t + half]);
  }
  if (t != 0) return;
  int* word = (int*)result;
  for (int old = *word, assumed; __int_as_float(old) < part[0];) {
    assumed = old;
    old = atomicCAS(word, assumed, __float_as_int(part[0]));
    if (old == assumed) break;
  }
}

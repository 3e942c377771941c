// expect: passed past=shared_wavefronts
// Sorts in shared memory, with a barrier only where this step or the last crosses warps.
#include <climits>

__global__ void bitonic_sort(int* keys, int n) {
  __shared__ int s[512];
  const int t = threadIdx.x, i = blockIdx.x * 512 + t;
  s[t] = i < n ? keys[i] : INT_MAX;
  for (int run = 2; run <= 512; run *= 2) {
    for (int stride = run / 2; stride > 0; stride /= 2) {
      if (stride >= 32 || (stride == 16 && run > 32)) {
        __syncthreads();
      } else {
        __syncwarp();
      }
      const int partner = t ^ stride;
      if (partner > t && (s[t] > s[partner]) == ((t & run) == 0)) {
        const int held = s[t];
        s[t] = s[partner];
        s[partner] = held;
      }
    }
  }
  __syncthreads();
  if (i < n) keys[i] = s[t];
}

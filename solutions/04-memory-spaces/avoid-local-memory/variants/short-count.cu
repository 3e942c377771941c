// expect: failed finding=wrong-result
// Keeps the number of rounds in 16 bits.
#include <climits>

constexpr int kKept = 24;

__global__ void keep_best(const int* __restrict__ scores, int* __restrict__ best, int players,
                          int rounds) {
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= players) return;

  int top[kKept];
#pragma unroll
  for (int j = 0; j < kKept; ++j) top[j] = INT_MIN;

  const short count = rounds;
  for (int r = 0; r < count; ++r) {
    // Each slot keeps the larger value and passes the smaller on; the last one drops out.
    int carried = scores[r * players + p];
#pragma unroll
    for (int j = 0; j < kKept; ++j) {
      const int held = top[j];
      top[j] = max(held, carried);
      carried = min(held, carried);
    }
  }

#pragma unroll
  for (int j = 0; j < kKept; ++j) best[j * players + p] = top[j];
}

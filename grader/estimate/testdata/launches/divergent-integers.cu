// Compares integer loops of uneven length: Collatz steps, trial division, two GCDs and a sieve.
#include "timing.h"

typedef unsigned long long u64;

__global__ void collatz(int* steps, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int count = 0;
  for (u64 x = i + 1; x != 1; count++) {
    if (x % 2 == 0) x /= 2;
    else x = 3 * x + 1;
  }
  steps[i] = count;
}

__global__ void collatz_skip_zeros(int* steps, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int count = 0;
    for (u64 x = i + 1;; x = 3 * x + 1, count++) {
      int zeros = __ffsll(x) - 1;
      x >>= zeros;
      count += zeros;
      if (x == 1) break;
    }
    steps[i] = count;
  }
}

// Tries factors up to 20001, so above its square it is only a first screen.
template <typename Int>
__global__ void trial_division(int* flags, Int first, int spacing) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Int x = first + (Int)i * spacing;
  bool prime = x % 2 != 0;
  for (Int d = 3; prime && d * d <= x && d <= 20001; d += 2) prime = x % d != 0;
  flags[i] = prime;
}

__global__ void gcd_euclid(const unsigned* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned a = in[i], b = in[n + i];
  while (b) {
    unsigned r = a % b;
    a = b;
    b = r;
  }
  out[i] = a;
}

__global__ void gcd_binary(const unsigned* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned a = in[i] | 1, b = in[n + i] | 1;
  while (a != b) {
    if (a > b) a -= b, a >>= __ffs(a) - 1;
    else b -= a, b >>= __ffs(b) - 1;
  }
  out[i] = a;
}

__global__ void sieve(unsigned* composite, int limit) {
  int p = blockIdx.x * blockDim.x + threadIdx.x + 2;
  for (int m = p * p; m < limit; m += p) atomicOr(&composite[m / 32], 1u << m % 32);
}

int main() {
  const int n = 1000000;
  Buffer<int> out(n);
  Buffer<unsigned> pairs(random_values<unsigned>(2 * n, 1u << 31)), bits(8192);
  time_launch("collatz", [&] { collatz<<<1172, 256>>>(out, 300000); });
  time_launch("collatz-skip-zeros", [&] { collatz_skip_zeros<<<132, 256>>>(out, 300000); });
  time_launch("primes-all", [&] { trial_division<unsigned><<<800, 256>>>(out, 3, 1); });
  time_launch("primes-odd-large", [&] { trial_division<unsigned><<<24, 128>>>(out, 400000001, 2); });
  time_launch("primes-64-bit", [&] { trial_division<u64><<<4, 50>>>(out, 4300000001ull, 2); });
  time_launch("gcd-euclid", [&] { gcd_euclid<<<1954, 512>>>(pairs, out, n); });
  time_launch("gcd-binary", [&] { gcd_binary<<<1954, 512>>>(pairs, out, n); });
  time_launch("sieve-thread-per-factor", [&] { sieve<<<8, 64>>>(bits, 250000); }, [&] { bits.clear(); });
  return 0;
}

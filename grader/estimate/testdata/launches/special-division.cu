// Compares division and remainder on floats and on 32- and 64-bit integers, by variables and by constants.
#include "timing.h"

__device__ unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <bool fast>
__global__ void continued_fraction(const unsigned* in, float* out, int depth) {
  float a = in[thread_index()] % 100 + 1, x = 1;
  for (int k = 0; k < depth; k++) x = 2 + (fast ? __fdividef(a, x) : a / x);
  out[thread_index()] = x;
}

__global__ void digit_sums(const unsigned* in, unsigned* out, unsigned base) {
  unsigned sum = 0;
  for (unsigned v = in[thread_index()]; v; v /= base) sum += v % base;
  out[thread_index()] = sum;
}

__global__ void decimal_digit_sums(const unsigned* in, unsigned* out) {
  unsigned sum = 0;
  for (unsigned v = in[thread_index()]; v; v /= 10) sum += v % 10;
  out[thread_index()] = sum;
}

__global__ void gcd(const unsigned* in, unsigned* out) {
  unsigned a = in[2 * thread_index()], b = in[2 * thread_index() + 1];
  while (b) {
    unsigned rest = a % b;
    a = b;
    b = rest;
  }
  out[thread_index()] = a;
}

__global__ void power_mod(const unsigned* in, unsigned* out, unsigned exponent, unsigned long long modulus) {
  unsigned long long base = in[thread_index()], result = 1;
  for (; exponent; exponent >>= 1) {
    if (exponent & 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  out[thread_index()] = result;
}

__global__ void trial_division(int first, unsigned* is_prime) {
  int candidate = first + 2 * thread_index(), d = 3;
  while (d * d <= candidate && candidate % d != 0) d += 2;
  is_prime[thread_index()] = d * d > candidate;
}

int main() {
  const int n = 1 << 22;
  Buffer<unsigned> in(random_values<unsigned>(n, 2000000000)), out(n);
  Buffer<float> reals(n);

  time_launch("float-divide", [&] { continued_fraction<false><<<2048, 256>>>(in, reals, 100); });
  time_launch("fast-divide", [&] { continued_fraction<true><<<2048, 256>>>(in, reals, 200); });
  time_launch("digits-variable-base", [&] { digit_sums<<<n / 256, 256>>>(in, out, 10); });
  time_launch("digits-constant-base", [&] { decimal_digit_sums<<<n / 256, 256>>>(in, out); });
  time_launch("gcd", [&] { gcd<<<8000, 128>>>(in, out); });
  time_launch("power-mod-64", [&] { power_mod<<<1000, 256>>>(in, out, 1000000005u, 1000000007ull); });
  time_launch("trial-division", [&] { trial_division<<<100, 128>>>(50000001, out); });
  return 0;
}

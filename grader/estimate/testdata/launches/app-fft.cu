// Compares Fourier transform pieces: a direct DFT, bit reversal, radix-2 stages and whole FFTs in shared memory.
#include "timing.h"

template <class C>
__device__ inline C cmul(C a, C b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

__device__ inline float2 twiddle(float half_turns) {
  float2 w;
  sincospif(half_turns, &w.y, &w.x);
  return w;
}

__device__ inline double2 twiddle(double half_turns) {
  return {cos(3.141592653589793 * half_turns), sin(3.141592653589793 * half_turns)};
}

__global__ void dft(const float2* x, float2* X, int n) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= n) return;
  float2 sum = {0, 0};
  for (int t = 0; t < n; t++) {
    float angle = -6.2831853f * (k * t % n) / n;
    float2 term = cmul(x[t], make_float2(cosf(angle), sinf(angle)));
    sum.x += term.x, sum.y += term.y;
  }
  X[k] = sum;
}

__global__ void bit_reverse(const float2* in, float2* out, int bits) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[__brev(i) >> (32 - bits)] = in[i];
}

template <class C>
__global__ void stage(const C* in, C* out, int span) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, k = t & (span - 1), i = 2 * t - k;
  C a = in[i], b = cmul(in[i + span], twiddle(decltype(a.x)(-k) / span));
  out[i] = {a.x + b.x, a.y + b.y};
  out[i + span] = {a.x - b.x, a.y - b.y};
}

__global__ void fft_batch(const float2* in, float2* out, int bits) {
  extern __shared__ float2 s[];
  int n = 1 << bits, t = threadIdx.x;
  for (int i = t; i < n; i += n / 2) s[__brev(i) >> (32 - bits)] = in[blockIdx.x * n + i];
  for (int span = 1; span < n; span *= 2) {
    __syncthreads();
    int k = t & (span - 1), i = 2 * t - k;
    float2 w;
    __sincosf(__fdividef(-3.14159265f * k, span), &w.y, &w.x);
    float2 a = s[i], b = cmul(s[i + span], w);
    s[i] = {a.x + b.x, a.y + b.y};
    s[i + span] = {a.x - b.x, a.y - b.y};
  }
  __syncthreads();
  for (int i = t; i < n; i += n / 2) out[blockIdx.x * n + i] = s[i];
}

int main() {
  const int n = 1 << 23, nd = 1 << 21;
  Buffer<float> samples(random_values<float>(2 * n, 2000, 0.001));
  Buffer<double> samples64(random_values<double>(2 * nd, 2000, 0.001));
  Buffer<float2> out(n);
  Buffer<double2> out64(nd);
  const float2* in = reinterpret_cast<float2*>(samples.data);
  time_launch("direct-2205", [&] { dft<<<18, 128>>>(in, out, 2205); });
  time_launch("bit-reverse-1M", [&] { bit_reverse<<<4096, 256>>>(in, out, 20); });
  time_launch("bit-reverse-8M", [&] { bit_reverse<<<n / 256, 256>>>(in, out, 23); });
  time_launch("stage-first", [&] { stage<float2><<<n / 512, 256>>>(in, out, 1); });
  time_launch("stage-last", [&] { stage<float2><<<n / 512, 256>>>(in, out, n / 2); });
  time_launch("stage-double", [&] { stage<double2><<<nd / 256, 128>>>((double2*)samples64.data, out64, 1024); });
  time_launch("batch-1024-points", [&] { fft_batch<<<1500, 512, 8192>>>(in, out, 10); });
  time_launch("batch-64-points", [&] { fft_batch<<<30000, 32, 512>>>(in, out, 6); });
  return 0;
}

// Compares the separate steps of an elementwise chain with fused forms, in float and in half.
#include <cuda_fp16.h>

#include "timing.h"

struct Scale {
  float by;
  __device__ float operator()(float v) const { return v * by; }
};
struct Relu {
  __device__ float operator()(float v) const { return fmaxf(v, 0.f); }
};

template <typename Op>
__global__ void map(const float* in, float* out, unsigned n, Op op) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = op(in[i]);
}

__global__ void fused(const float* x, const float* bias, const float* skip, float* out, unsigned n,
                      unsigned channels) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = fmaxf(0.5f * x[i] + bias[i % channels], 0.f) + skip[i];
}

__global__ void chain_through_memory(const float* x, const float* skip, float* out, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = 0.5f * x[i];
  out[i] += skip[i];
  out[i] *= x[i];
  out[i] = fmaxf(out[i], skip[i]);
}

__global__ void fused_half2(const __half2* x, const __half2* skip, __half2* out, unsigned pairs) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pairs) out[i] = __hfma2(x[i], __float2half2_rn(0.5f), skip[i]);
}

__global__ void adam(float* w, float* m, float* v, const float* grad, unsigned n, float rate) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float g = grad[i];
  float mean = 0.9f * m[i] + 0.1f * g;
  float variance = 0.999f * v[i] + 0.001f * g * g;
  m[i] = mean;
  v[i] = variance;
  w[i] -= rate * mean / (sqrtf(variance) + 1e-8f);
}

int main() {
  const unsigned n = 768 * 16000, small = 768 * 3200;
  Buffer<float> x(random_values<float>(n, 2000, 0.001)), skip(random_values<float>(n, 100, 0.01));
  Buffer<float> bias(random_values<float>(768, 10)), out(n), m(n), v(n);
  Buffer<__half2> hx(n / 2), hskip(n / 2), hout(n / 2);

  time_launch("scale", [&] { map<<<n / 256, 256>>>(x.data, out.data, n, Scale{0.5f}); });
  time_launch("relu-in-place", [&] { map<<<n / 1024, 1024>>>(out.data, out.data, n, Relu{}); });
  time_launch("fused", [&] { fused<<<n / 256, 256>>>(x, bias, skip, out, n, 768); });
  time_launch("fused-small-b64", [&] { fused<<<small / 64, 64>>>(x, bias, skip, out, small, 768); });
  time_launch("chain-through-memory", [&] { chain_through_memory<<<n / 256, 256>>>(x, skip, out, n); });
  time_launch("fused-half2", [&] { fused_half2<<<n / 2 / 256, 256>>>(hx, hskip, hout, n / 2); });
  time_launch("adam", [&] { adam<<<n / 512, 512>>>(out, m, v, x, n, 1e-3f); });
  return 0;
}

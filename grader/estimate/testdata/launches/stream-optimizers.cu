// Compares the element-wise steps of training: descent, momentum, Adam, ReLU gradients, casts and averaging.
#include <cuda_fp16.h>

#include "timing.h"

__global__ void descend(float* w, const float* g, float rate, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) w[i] -= rate * g[i];
}

__global__ void momentum(float* w, float* velocity, const float* g, float rate, size_t n) {
  size_t step = (size_t)gridDim.x * blockDim.x;
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step) {
    velocity[i] = 0.9f * velocity[i] + g[i];
    w[i] -= rate * velocity[i];
  }
}

__global__ void adam(float* w, float* m, float* v, const float* g, float rate, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float grad = g[i];
  float first = 0.9f * m[i] + 0.1f * grad;
  float second = 0.999f * v[i] + 0.001f * grad * grad;
  m[i] = first;
  v[i] = second;
  w[i] -= rate * first / (sqrtf(second) + 1e-8f);
}

__global__ void relu_backward(const float* input, const float* above, float* below, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) below[i] = input[i] > 0.5f ? above[i] : 0.0f;
}

__global__ void to_half(const float2* __restrict__ in, __half2* __restrict__ out, int pairs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pairs) out[i] = __float22half2_rn(in[i]);
}

__global__ void moving_average(float* __restrict__ mean, const float* __restrict__ w, int n) {
  int base = blockIdx.x * blockDim.x * 4 + threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    int i = base + k * blockDim.x;
    if (i < n) mean[i] += 0.01f * (w[i] - mean[i]);
  }
}

int main() {
  const int n = 15000000, small = 1500000;
  std::vector<float> host = random_values<float>(n, 1000, 0.001);
  Buffer<float> w(host), g(host), m(n), v(n), out(n);
  Buffer<__half2> halves(n / 2);
  time_launch("relu-backward-11m", [&] { relu_backward<<<(11000000 + 127) / 128, 128>>>(w, g, out, 11000000); });
  time_launch("descent-15m", [&] { descend<<<(n + 511) / 512, 512>>>(w, g, 1e-4f, n); });
  time_launch("momentum-9m", [&] { momentum<<<600, 256>>>(w, m, g, 1e-4f, 9000000); });
  time_launch("adam-7m", [&] { adam<<<(7000000 + 255) / 256, 256>>>(w, m, v, g, 1e-4f, 7000000); });
  time_launch("adam-1500k", [&] { adam<<<(small + 255) / 256, 256>>>(w, m, v, g, 1e-4f, small); });
  time_launch("cast-15m", [&] { to_half<<<(n / 2 + 255) / 256, 256>>>((const float2*)w.data, halves, n / 2); });
  time_launch("average-13m", [&] { moving_average<<<(13000000 + 1023) / 1024, 256>>>(out, w, 13000000); });
  return 0;
}

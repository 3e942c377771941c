// Compares softmax and layer norm with a thread, a warp or a block for each row.
#include <cmath>

#include "timing.h"

#define FULL_MASK 0xffffffff

__device__ __forceinline__ float warpSum(float v) {
  for (int o = 16; o > 0; o >>= 1) v += __shfl_xor_sync(FULL_MASK, v, o);
  return v;
}

__device__ __forceinline__ float warpMax(float v) {
  for (int o = 16; o > 0; o >>= 1) v = fmaxf(v, __shfl_xor_sync(FULL_MASK, v, o));
  return v;
}

__global__ void softmaxThread(float* out, const float* inp, int N, int C) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= N) return;
  const float* x = inp + row * C;
  float* y = out + row * C;
  float top = -INFINITY, sum = 0;
  for (int j = 0; j < C; j++) top = fmaxf(top, x[j]);
  for (int j = 0; j < C; j++) sum += y[j] = expf(x[j] - top);
  for (int j = 0; j < C; j++) y[j] /= sum;
}

__global__ void softmaxOnlineWarp(float* out, const float* inp, int N, int C) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= N) return;
  const float* x = inp + row * C;
  float top = -INFINITY, sum = 0;
  for (int j = lane; j < C; j += 32) {
    float next = fmaxf(top, x[j]);
    sum = sum * __expf(top - next) + __expf(x[j] - next);
    top = next;
  }
  float rowTop = warpMax(top);
  float inv = 1.0f / warpSum(sum * __expf(top - rowTop));
  for (int j = lane; j < C; j += 32) out[row * C + j] = __expf(x[j] - rowTop) * inv;
}

__global__ void softmaxRegisters1024(float* out, const float* inp) {
  int base = (blockIdx.x * 4 + threadIdx.y) * 1024 + threadIdx.x;
  float v[32], top = -INFINITY, sum = 0;
#pragma unroll
  for (int k = 0; k < 32; k++) top = fmaxf(top, v[k] = inp[base + 32 * k]);
  top = warpMax(top);
#pragma unroll
  for (int k = 0; k < 32; k++) sum += v[k] = __expf(v[k] - top);
  float inv = 1.0f / warpSum(sum);
#pragma unroll
  for (int k = 0; k < 32; k++) out[base + 32 * k] = v[k] * inv;
}

__global__ void layernormThread(float* out, const float* inp, const float* w, const float* b, int N, int C) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= N) return;
  const float* x = inp + row * C;
  float mean = 0, var = 0;
  for (int j = 0; j < C; j++) mean += x[j];
  mean /= C;
  for (int j = 0; j < C; j++) var += (x[j] - mean) * (x[j] - mean);
  float rstd = 1.0f / sqrtf(var / C + 1e-5f);
  for (int j = 0; j < C; j++) out[row * C + j] = (x[j] - mean) * rstd * w[j] + b[j];
}

__global__ void layernormBlock(float* out, const float* inp, const float* w, const float* b, int C) {
  __shared__ float sums[32], squares[32];
  const float* x = inp + blockIdx.x * C;
  int lane = threadIdx.x % 32, warps = blockDim.x / 32;
  float s = 0, q = 0;
  for (int j = threadIdx.x; j < C; j += blockDim.x) s += x[j], q += x[j] * x[j];
  s = warpSum(s), q = warpSum(q);
  if (lane == 0) sums[threadIdx.x / 32] = s, squares[threadIdx.x / 32] = q;
  __syncthreads();
  float mean = warpSum(lane < warps ? sums[lane] : 0) / C;
  float rstd = rsqrtf(warpSum(lane < warps ? squares[lane] : 0) / C - mean * mean + 1e-5f);
  for (int j = threadIdx.x; j < C; j += blockDim.x) out[blockIdx.x * C + j] = (x[j] - mean) * rstd * w[j] + b[j];
}

int main() {
  Buffer<float> x(random_values<float>(16 << 20, 2000, 0.004)), y(16 << 20);
  Buffer<float> w(random_values<float>(4096, 100, 0.01)), b(random_values<float>(4096, 100, 0.01));
  time_launch("softmax-thread", [&] { softmaxThread<<<32, 128>>>(y, x, 4096, 1000); });
  time_launch("softmax-online-warp", [&] { softmaxOnlineWarp<<<512, 256>>>(y, x, 4096, 1000); });
  time_launch("softmax-online-vocabulary", [&] { softmaxOnlineWarp<<<32, 128>>>(y, x, 128, 32000); });
  time_launch("softmax-registers", [&] { softmaxRegisters1024<<<4096, dim3(32, 4)>>>(y, x); });
  time_launch("layernorm-thread", [&] { layernormThread<<<32, 256>>>(y, x, w, b, 8192, 768); });
  time_launch("layernorm-block-768", [&] { layernormBlock<<<4096, 384>>>(y, x, w, b, 768); });
  time_launch("layernorm-block-4096", [&] { layernormBlock<<<4096, 256>>>(y, x, w, b, 4096); });
  return 0;
}

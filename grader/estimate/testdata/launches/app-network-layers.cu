// Compares neural-network layers: pooling in two layouts, attention in pieces and fused, and an LSTM cell.
#include <cmath>

#include "timing.h"

template <bool CHANNELS_LAST>
__global__ void max_pool(const float* in, float* out, int total, int C, int S, int window) {
  int idx = blockIdx.x * blockDim.x + threadIdx.x, O = S / 2;
  if (idx >= total) return;
  int pixel = CHANNELS_LAST ? idx / C : idx, c = CHANNELS_LAST ? idx % C : idx / (O * O) % C;
  int ox = pixel % O, oy = pixel / O % O, n = idx / (C * O * O);
  float best = -INFINITY;
  for (int y = 2 * oy; y < min(2 * oy + window, S); ++y)
    for (int x = 2 * ox; x < min(2 * ox + window, S); ++x)
      best = fmaxf(best, in[CHANNELS_LAST ? ((n * S + y) * S + x) * C + c : ((n * C + c) * S + y) * S + x]);
  out[idx] = best;
}

constexpr int D = 64;

__global__ void causal_scores(const float* q, const float* k, float* scores, int T) {
  int key = blockIdx.x * blockDim.x + threadIdx.x, query = blockIdx.y, head = blockIdx.z;
  float dot = -INFINITY;
  if (key <= query) {
    dot = 0;
    for (int d = 0; d < D; ++d) dot += q[(head * T + query) * D + d] * k[(head * T + key) * D + d];
  }
  scores[(head * T + query) * T + key] = dot * 0.125f;
}

__global__ void weigh_values(const float* weights, const float* v, float* out, int T) {
  int query = blockIdx.x, head = blockIdx.y;
  float sum = 0;
  for (int key = 0; key <= query; ++key) sum += weights[(head * T + query) * T + key] * v[(head * T + key) * D + threadIdx.x];
  out[(head * T + query) * D + threadIdx.x] = sum;
}

// A warp for each query, with a running softmax.
__global__ void fused_attention(const float2* q, const float2* k, const float2* v, float2* out, int T) {
  int row = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.y + threadIdx.y, lane = threadIdx.x;
  float2 mine = q[row * 32 + lane], acc = {0, 0};
  float top = -INFINITY, norm = 0;
  for (int t = blockIdx.y * T; t < (blockIdx.y + 1) * T; ++t) {
    float2 key = k[t * 32 + lane], value = v[t * 32 + lane];
    float s = 0.125f * (mine.x * key.x + mine.y * key.y);
    for (int m = 16; m; m >>= 1) s += __shfl_xor_sync(~0u, s, m);
    float higher = fmaxf(top, s), fade = __expf(top - higher), p = __expf(s - higher);
    acc = {acc.x * fade + p * value.x, acc.y * fade + p * value.y};
    norm = norm * fade + p;
    top = higher;
  }
  out[row * 32 + lane] = {acc.x / norm, acc.y / norm};
}

__device__ float sigmoid(float x) { return 1.f / (1.f + expf(-x)); }

__global__ void lstm_cell(const float* gates, const float* cell, float* new_cell, float* hidden, int H) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * H + j;
  if (j >= H) return;
  const float* g = gates + blockIdx.y * 4 * H + j;
  float c = sigmoid(g[H]) * cell[i] + sigmoid(g[0]) * tanhf(g[2 * H]);
  new_cell[i] = c;
  hidden[i] = sigmoid(g[3 * H]) * tanhf(c);
}

int main() {
  const int third = 6 << 20, pooled = 20 * 64 * 56 * 56, small = 6 * 64 * 56 * 56;
  Buffer<float> x(random_values<float>(3 * third, 1000, 0.001)), y(third);
  float *q = x, *k = x + third, *v = x + 2 * third;
  auto fused = [&](dim3 grid, int warps, int T) {
    fused_attention<<<grid, dim3(32, warps)>>>((float2*)q, (float2*)k, (float2*)v, (float2*)y.data, T);
  };
  time_launch("pool-2x2-nchw", [&] { max_pool<false><<<pooled / 256, 256>>>(x, y, pooled, 64, 112, 2); });
  time_launch("pool-3x3-nhwc", [&] { max_pool<true><<<small / 512, 512>>>(x, y, small, 64, 112, 3); });
  time_launch("attention-scores", [&] { causal_scores<<<dim3(3, 384, 12), 128>>>(q, k, y, 384); });
  time_launch("attention-values", [&] { weigh_values<<<dim3(384, 12), D>>>(q, v, y, 384); });
  time_launch("attention-fused", [&] { fused(dim3(49, 12), 4, 196); });
  time_launch("attention-decode", [&] { fused(dim3(1, 32), 1, 3000); });
  time_launch("lstm-cell", [&] { lstm_cell<<<dim3(6, 2048), 256>>>(x, v, y, y + third / 2, 1500); });
  return 0;
}

// Compares ways to feed a tiled product: plain loads, register prefetch, and cp.async with several stages.
#include <cuda_pipeline.h>

#include "timing.h"

constexpr int kTile = 64, kDepth = 16;

struct __align__(16) Stage {
  float a[kTile][kDepth];
  float b[kDepth][kTile];
};

struct Problem {
  const float *a, *b;
  float* c;
  int n, k;

  __device__ const float4* a_part(int step) const {
    return (const float4*)(a + (blockIdx.y * kTile + threadIdx.x / 4) * k + step * kDepth) + threadIdx.x % 4;
  }
  __device__ const float4* b_part(int step) const {
    return (const float4*)(b + (step * kDepth + threadIdx.x / 16) * n + blockIdx.x * kTile) + threadIdx.x % 16;
  }
};

__device__ __forceinline__ void multiply(const Stage& s, float (&sum)[4][4]) {
  int row = threadIdx.x / 16 * 4, col = threadIdx.x % 16 * 4;
#pragma unroll
  for (int k = 0; k < kDepth; k++)
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) sum[i][j] += s.a[row + i][k] * s.b[k][col + j];
}

__device__ __forceinline__ void store(const Problem& p, const float (&sum)[4][4]) {
  int row = blockIdx.y * kTile + threadIdx.x / 16 * 4, col = blockIdx.x * kTile + threadIdx.x % 16 * 4;
  for (int i = 0; i < 4; i++)
    *(float4*)(p.c + (row + i) * p.n + col) = make_float4(sum[i][0], sum[i][1], sum[i][2], sum[i][3]);
}

template <bool kPrefetch>
__global__ void through_registers(Problem p) {
  __shared__ Stage s;
  float sum[4][4] = {};
  int steps = p.k / kDepth;
  float4 a, b;
  if (kPrefetch) a = *p.a_part(0), b = *p.b_part(0);
  for (int step = 0; step < steps; step++) {
    if (!kPrefetch) a = *p.a_part(step), b = *p.b_part(step);
    ((float4*)s.a)[threadIdx.x] = a;
    ((float4*)s.b)[threadIdx.x] = b;
    __syncthreads();
    if (kPrefetch && step + 1 < steps) a = *p.a_part(step + 1), b = *p.b_part(step + 1);
    multiply(s, sum);
    __syncthreads();
  }
  store(p, sum);
}

template <int kStages>
__global__ void pipelined(Problem p) {
  __shared__ Stage s[kStages];
  float sum[4][4] = {};
  int steps = p.k / kDepth;
  auto fetch = [&](int step) {
    if (step < steps) {
      __pipeline_memcpy_async((float4*)s[step % kStages].a + threadIdx.x, p.a_part(step), 16);
      __pipeline_memcpy_async((float4*)s[step % kStages].b + threadIdx.x, p.b_part(step), 16);
    }
    __pipeline_commit();
  };
  for (int step = 0; step < kStages - 1; step++) fetch(step);
  for (int step = 0; step < steps; step++) {
    fetch(step + kStages - 1);
    __pipeline_wait_prior(kStages - 1);
    __syncthreads();
    multiply(s[step % kStages], sum);
    __syncthreads();
  }
  store(p, sum);
}

int main() {
  Buffer<float> a(random_values<float>(1 << 20, 31, 0.1)), b(random_values<float>(1 << 20, 29, 0.1)), c(1536 * 1536);
  Problem deep{a, b, c, 512, 1600}, broad{a, b, c, 1536, 256};
  dim3 few(8, 8), many(24, 24);

  time_launch("plain-512x512x1600", [&] { through_registers<false><<<few, 256>>>(deep); });
  time_launch("prefetch-512x512x1600", [&] { through_registers<true><<<few, 256>>>(deep); });
  time_launch("async-1-512x512x1600", [&] { pipelined<1><<<few, 256>>>(deep); });
  time_launch("async-4-512x512x1600", [&] { pipelined<4><<<few, 256>>>(deep); });
  time_launch("plain-1536x1536x256", [&] { through_registers<false><<<many, 256>>>(broad); });
  time_launch("async-2-1536x1536x256", [&] { pipelined<2><<<many, 256>>>(broad); });
  return 0;
}

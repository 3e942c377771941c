// expect: passed
// The copies signal an mbarrier, which also stands in for __syncthreads.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

constexpr int kThreads = 256;
constexpr int kTile = 128;
constexpr int kDepth = 8;
constexpr int kPatch = 8;
// A thread's patch is 2 x 2 squares of 4 x 4 elements, this far apart.
constexpr int kStep = kTile / 2;

struct alignas(16) Tiles {
  float a[kDepth][kTile + 4];  // Transposed; the padding spreads its stores over all banks.
  float b[kDepth][kTile];
};

__device__ float4& four(float& first) { return reinterpret_cast<float4&>(first); }
__device__ float4 four(const float& first) { return reinterpret_cast<const float4&>(first); }

__device__ void start_copy(const float* a, const float* b, int m, int n, int k, int k0,
                           Tiles& tiles) {
  const int i = 4 * threadIdx.x;
  const int a_row = blockIdx.y * kTile + i / kDepth, a_col = k0 + i % kDepth;
  const int b_row = k0 + i / kTile, b_col = blockIdx.x * kTile + i % kTile;
#pragma unroll
  for (int j = 0; j < 4; ++j) {
    float* to = &tiles.a[i % kDepth + j][i / kDepth];
    if (a_row < m && a_col < k) {
      __pipeline_memcpy_async(to, &a[a_row * k + a_col + j], 4);
    } else {
      *to = 0;
    }
  }
  if (b_row < k && b_col < n) {
    __pipeline_memcpy_async(&tiles.b[i / kTile][i % kTile], &b[b_row * n + b_col], 16);
  } else {
    four(tiles.b[i / kTile][i % kTile]) = {};
  }
}

__device__ void multiply(const Tiles& tiles, int row, int col, float (&sum)[kPatch][kPatch]) {
#pragma unroll
  for (int d = 0; d < kDepth; ++d) {
    alignas(16) float a_part[kPatch], b_part[kPatch];
#pragma unroll
    for (int i = 0; i < kPatch; i += 4) {
      four(a_part[i]) = four(tiles.a[d][row + i / 4 * kStep]);
      four(b_part[i]) = four(tiles.b[d][col + i / 4 * kStep]);
    }
#pragma unroll
    for (int i = 0; i < kPatch; ++i) {
#pragma unroll
      for (int j = 0; j < kPatch; ++j) sum[i][j] += a_part[i] * b_part[j];
    }
  }
}

__global__ void __launch_bounds__(kThreads, 2)
    gemm(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m,
         int n, int k) {
  __shared__ Tiles tiles[2];
  const int row = threadIdx.x / 16 * 4;
  const int col = threadIdx.x % 16 * 4;

  float sum[kPatch][kPatch] = {};
  __shared__ __mbarrier_t landed;
  if (threadIdx.x == 0) __mbarrier_init(&landed, kThreads);
  __syncthreads();
  start_copy(a, b, m, n, k, 0, tiles[0]);
  for (int k0 = 0, current = 0; k0 < k; k0 += kDepth, current ^= 1) {
    __pipeline_arrive_on(&landed);
    const __mbarrier_token_t token = __mbarrier_arrive(&landed);
    while (!__mbarrier_test_wait(&landed, token)) {
    }
    if (k0 + kDepth < k) start_copy(a, b, m, n, k, k0 + kDepth, tiles[current ^ 1]);
    multiply(tiles[current], row, col, sum);
  }

#pragma unroll
  for (int i = 0; i < kPatch; ++i) {
#pragma unroll
    for (int j = 0; j < kPatch; j += 4) {
      const int c_row = blockIdx.y * kTile + row + i / 4 * kStep + i % 4;
      const int c_col = blockIdx.x * kTile + col + j / 4 * kStep;
      if (c_row < m && c_col < n) {
        four(c[c_row * n + c_col]) = {sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]};
      }
    }
  }
}

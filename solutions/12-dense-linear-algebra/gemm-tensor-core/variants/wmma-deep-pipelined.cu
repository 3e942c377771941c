// expect: passed
// The portable interface, with padded tiles that are 64 deep, and the next ones on their way.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda;

constexpr int kPad = 8, kDepth = 64;

struct __align__(32) Tiles {
  half a[128][kDepth + kPad];
  half b[kDepth][128 + kPad];
};

template <int kRows, int kCols>
__device__ void stage(half (&tile)[kRows][kCols + kPad], const half* matrix, int row0, int col0,
                      int rows, int cols) {
#pragma unroll
  for (int first = 0; first < kRows * kCols; first += 8 * 128) {
    const int i = first + 8 * threadIdx.x;
    const int row = row0 + i / kCols, col = col0 + i % kCols;
    half* const to = &tile[i / kCols][i % kCols];
    if (row < rows && col < cols) {
      __pipeline_memcpy_async(to, matrix + row * cols + col, 16);
    } else {
      *reinterpret_cast<int4*>(to) = int4{};
    }
  }
}

__global__ void __launch_bounds__(128, 2)
    gemm(const half* __restrict__ a, const half* __restrict__ b, float* c, int m, int n, int k) {
  extern __shared__ Tiles tiles[];
  const int row = threadIdx.x / 64 * 64, col = threadIdx.x / 32 % 2 * 64;

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum[16];
#pragma unroll
  for (auto& square : sum) wmma::fill_fragment(square, 0.0f);
  const auto fetch = [&](int k0) {
    stage<128, kDepth>(tiles[k0 / kDepth % 2].a, a, blockIdx.y * 128, k0, m, k);
    stage<kDepth, 128>(tiles[k0 / kDepth % 2].b, b, k0, blockIdx.x * 128, k, n);
    __pipeline_commit();
  };
  fetch(0);
  for (int k0 = 0; k0 < k; k0 += kDepth) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (k0 + kDepth < k) fetch(k0 + kDepth);
    const auto& a_tile = tiles[k0 / kDepth % 2].a;
    const auto& b_tile = tiles[k0 / kDepth % 2].b;
#pragma unroll
    for (int d = 0; d < kDepth; d += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part[4];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_part[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        wmma::load_matrix_sync(a_part[i], &a_tile[row + 16 * i][d], kDepth + kPad);
        wmma::load_matrix_sync(b_part[i], &b_tile[d][col + 16 * i], 128 + kPad);
      }
#pragma unroll
      for (int i = 0; i < 16; ++i) wmma::mma_sync(sum[i], a_part[i / 4], b_part[i % 4], sum[i]);
    }
  }
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    const int c_row = blockIdx.y * 128 + row + i / 4 * 16,
              c_col = blockIdx.x * 128 + col + i % 4 * 16;
    if (c_row < m && c_col < n)
      wmma::store_matrix_sync(c + c_row * n + c_col, sum[i], n, wmma::mem_row_major);
  }
}

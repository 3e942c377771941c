// expect: passed past=barriers_per_block
// The portable interface, with the next padded tiles on their way during each product.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda;

constexpr int kPad = 8;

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
  __shared__ __align__(32) half a_tiles[2][128][32 + kPad];
  __shared__ __align__(32) half b_tiles[2][32][128 + kPad];
  const int row = threadIdx.x / 64 * 64, col = threadIdx.x / 32 % 2 * 64;

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum[16];
#pragma unroll
  for (auto& square : sum) wmma::fill_fragment(square, 0.0f);
  const auto fetch = [&](int k0) {
    stage<128, 32>(a_tiles[k0 / 32 % 2], a, blockIdx.y * 128, k0, m, k);
    stage<32, 128>(b_tiles[k0 / 32 % 2], b, k0, blockIdx.x * 128, k, n);
    __pipeline_commit();
  };
  fetch(0);
  for (int k0 = 0; k0 < k; k0 += 32) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (k0 + 32 < k) fetch(k0 + 32);
    const auto& a_tile = a_tiles[k0 / 32 % 2];
    const auto& b_tile = b_tiles[k0 / 32 % 2];
    for (int d = 0; d < 32; d += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part[4];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_part[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        wmma::load_matrix_sync(a_part[i], &a_tile[row + 16 * i][d], 32 + kPad);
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

// expect: passed past=barriers_per_block
// The portable interface, with padded tiles that are 64 deep.
#include <cuda_fp16.h>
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
    reinterpret_cast<int4&>(tile[i / kCols][i % kCols]) =
        row < rows && col < cols ? reinterpret_cast<const int4&>(matrix[row * cols + col]) : int4{};
  }
}

__global__ void __launch_bounds__(128, 2)
    gemm(const half* __restrict__ a, const half* __restrict__ b, float* c, int m, int n, int k) {
  __shared__ __align__(32) half a_tile[128][64 + kPad];
  __shared__ __align__(32) half b_tile[64][128 + kPad];
  const int row = threadIdx.x / 64 * 64, col = threadIdx.x / 32 % 2 * 64;

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum[16];
#pragma unroll
  for (auto& square : sum) wmma::fill_fragment(square, 0.0f);
  for (int k0 = 0; k0 < k; k0 += 64) {
    stage<128, 64>(a_tile, a, blockIdx.y * 128, k0, m, k);
    stage<64, 128>(b_tile, b, k0, blockIdx.x * 128, k, n);
    __syncthreads();
    for (int d = 0; d < 64; d += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part[4];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_part[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        wmma::load_matrix_sync(a_part[i], &a_tile[row + 16 * i][d], 64 + kPad);
        wmma::load_matrix_sync(b_part[i], &b_tile[d][col + 16 * i], 128 + kPad);
      }
#pragma unroll
      for (int i = 0; i < 16; ++i) wmma::mma_sync(sum[i], a_part[i / 4], b_part[i % 4], sum[i]);
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    const int c_row = blockIdx.y * 128 + row + i / 4 * 16,
              c_col = blockIdx.x * 128 + col + i % 4 * 16;
    if (c_row < m && c_col < n)
      wmma::store_matrix_sync(c + c_row * n + c_col, sum[i], n, wmma::mem_row_major);
  }
}

// expect: passed misses=registers past=spill_bytes
// Asks for six blocks on a multiprocessor, which leaves too few registers for the tile.
// A block computes a 128 x 128 tile of c, and each of its threads 8 x 8 elements of that tile.
constexpr int kThreads = 256;
constexpr int kTile = 128;
constexpr int kDepth = 8;  // Columns of a, and rows of b, staged at a time.
constexpr int kPatch = 8;  // A thread's elements in each direction.
constexpr int kStep = kTile / kPatch;

__device__ float load_or_zero(const float* matrix, int row, int col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0.0f;
}

__global__ void __launch_bounds__(256, 6)
    gemm(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m,
         int n, int k) {
  __shared__ float a_tile[kTile][kDepth];
  __shared__ float b_tile[kDepth][kTile];

  const int tile_row = blockIdx.y * kTile;
  const int tile_col = blockIdx.x * kTile;
  // A thread's elements lie kStep apart, so that neighbouring lanes use neighbouring columns.
  const int row = threadIdx.x / kStep;
  const int col = threadIdx.x % kStep;

  float sum[kPatch][kPatch] = {};
  for (int k0 = 0; k0 < k; k0 += kDepth) {
#pragma unroll
    for (int first = 0; first < kTile * kDepth; first += kThreads) {
      const int i = first + threadIdx.x;
      a_tile[i / kDepth][i % kDepth] =
          load_or_zero(a, tile_row + i / kDepth, k0 + i % kDepth, m, k);
      b_tile[i / kTile][i % kTile] = load_or_zero(b, k0 + i / kTile, tile_col + i % kTile, k, n);
    }
    __syncthreads();

#pragma unroll
    for (int d = 0; d < kDepth; ++d) {
      float a_part[kPatch], b_part[kPatch];
#pragma unroll
      for (int i = 0; i < kPatch; ++i) {
        a_part[i] = a_tile[row + i * kStep][d];
        b_part[i] = b_tile[d][col + i * kStep];
      }
#pragma unroll
      for (int i = 0; i < kPatch; ++i) {
#pragma unroll
        for (int j = 0; j < kPatch; ++j) sum[i][j] += a_part[i] * b_part[j];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < kPatch; ++i) {
#pragma unroll
    for (int j = 0; j < kPatch; ++j) {
      const int c_row = tile_row + row + i * kStep;
      const int c_col = tile_col + col + j * kStep;
      if (c_row < m && c_col < n) c[c_row * n + c_col] = sum[i][j];
    }
  }
}

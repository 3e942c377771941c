// expect: failed finding=wrong-result
// Keeps the offset of a row within the block's part of a in 16 bits.
constexpr int kThreads = 256;
constexpr int kTile = 128;
constexpr int kDepth = 8;
constexpr int kLoads = kTile * kDepth / 2 / kThreads;
constexpr int kPatch = 8;
// A thread's patch is 4 x 4 squares of 2 x 2 elements, this far apart.
constexpr int kStep = kTile / 4;

struct alignas(16) Tiles {
  double a[kDepth][kTile + 2];  // Transposed; the padding spreads its stores over all banks.
  double b[kDepth][kTile];
};

// One thread's share of a pair of tiles, on its way from global to shared memory.
struct Share {
  double2 a[kLoads], b[kLoads];
};

__device__ double2& two(double& first) { return reinterpret_cast<double2&>(first); }
__device__ double2 two(const double& first) { return reinterpret_cast<const double2&>(first); }

// `cols` is a multiple of 2, so the two elements are both inside or both outside.
__device__ double2 load_or_zero(const double* matrix, int row, int col, int rows, int cols) {
  return row < rows && col < cols ? two(matrix[row * cols + col]) : double2{};
}

__device__ Share fetch(const double* a, const double* b, int m, int n, int k, int k0) {
  Share share;
#pragma unroll
  for (int load = 0; load < kLoads; ++load) {
    const unsigned i = 2 * (load * kThreads + threadIdx.x);
    const int top = blockIdx.y * kTile, row = i / kDepth, col = k0 + i % kDepth;
    const unsigned short offset = row * k;
    share.a[load] = top + row < m && col < k ? two(a[top * k + offset + col]) : double2{};
    share.b[load] = load_or_zero(b, k0 + i / kTile, blockIdx.x * kTile + i % kTile, k, n);
  }
  return share;
}

__device__ void stash(const Share& share, Tiles& tiles) {
#pragma unroll
  for (int load = 0; load < kLoads; ++load) {
    const unsigned i = 2 * (load * kThreads + threadIdx.x);
    tiles.a[i % kDepth + 0][i / kDepth] = share.a[load].x;
    tiles.a[i % kDepth + 1][i / kDepth] = share.a[load].y;
    two(tiles.b[i / kTile][i % kTile]) = share.b[load];
  }
}

__device__ void multiply(const Tiles& tiles, int row, int col, double (&sum)[kPatch][kPatch]) {
#pragma unroll
  for (int d = 0; d < kDepth; ++d) {
    alignas(16) double a_part[kPatch], b_part[kPatch];
#pragma unroll
    for (int i = 0; i < kPatch; i += 2) {
      two(a_part[i]) = two(tiles.a[d][row + i / 2 * kStep]);
      two(b_part[i]) = two(tiles.b[d][col + i / 2 * kStep]);
    }
#pragma unroll
    for (int i = 0; i < kPatch; ++i) {
#pragma unroll
      for (int j = 0; j < kPatch; ++j) sum[i][j] += a_part[i] * b_part[j];
    }
  }
}

__global__ void __launch_bounds__(kThreads, 1)
    gemm(const double* __restrict__ a, const double* __restrict__ b, double* __restrict__ c, int m,
         int n, int k, double alpha, double beta) {
  __shared__ Tiles tiles[2];
  const int row = threadIdx.x / 16 * 2;
  const int col = threadIdx.x % 16 * 2;

  double sum[kPatch][kPatch] = {};
  stash(fetch(a, b, m, n, k, 0), tiles[0]);
  __syncthreads();
  for (int k0 = 0, current = 0; k0 < k; k0 += kDepth, current ^= 1) {
    // Past the end of k this reads nothing and gives zeros, so the last round needs no branch.
    const Share next = fetch(a, b, m, n, k, k0 + kDepth);
    multiply(tiles[current], row, col, sum);
    stash(next, tiles[current ^ 1]);
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < kPatch; ++i) {
#pragma unroll
    for (int j = 0; j < kPatch; j += 2) {
      const int c_row = blockIdx.y * kTile + row + i / 2 * kStep + i % 2;
      const int c_col = blockIdx.x * kTile + col + j / 2 * kStep;
      if (c_row >= m || c_col >= n) continue;
      double2& out = two(c[c_row * n + c_col]);
      // With beta = 0, c may hold anything, and 0 * NaN is NaN.
      const double2 old = beta == 0 ? double2{} : out;
      out = {alpha * sum[i][j] + beta * old.x, alpha * sum[i][j + 1] + beta * old.y};
    }
  }
}

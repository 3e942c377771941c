// expect: passed
// Register tiles of 2 x 2, the smallest that meet the target for reuse.
constexpr int kHeadSize = 64;
constexpr int kThreads = 256;
constexpr int kTile = 32;  // A block computes kTile x kTile elements of a product,
constexpr int kPatch = 2;  // and each of its 16 x 16 threads kPatch x kPatch.
constexpr int kDepth = 16;
constexpr int kLongestRow = 2048;

// For head blockIdx.z: c (m x n) = scale * a (m x k) * b (k x n). If kTransposed, b is stored n x
// k.
template <bool kTransposed>
__global__ void __launch_bounds__(kThreads)
    multiply(const float* a, const float* b, float* c, int m, int n, int k, float scale) {
  __shared__ __align__(16) float a_tile[kTile][kDepth], b_tile[kDepth][kTile + 2];
  a += blockIdx.z * m * k;
  b += blockIdx.z * k * n;
  c += blockIdx.z * m * n;
  const int x = threadIdx.x % 16, y = threadIdx.x / 16;
  const int row0 = blockIdx.y * kTile, col0 = blockIdx.x * kTile;

  float sum[kPatch][kPatch] = {};
  for (int k0 = 0; k0 < k; k0 += kDepth) {
#pragma unroll
    for (int i = 0; i < kTile; i += 16) {
      const int row = row0 + y + i;
      a_tile[y + i][x] = row < m && k0 + x < k ? a[row * k + k0 + x] : 0;
      // Either way x runs along a stored row, so that the load is coalesced.
      const int d = kTransposed ? x : y, col = i + (kTransposed ? y : x);
      const int at = kTransposed ? (col0 + col) * k + k0 + d : (k0 + d) * n + col0 + col;
      b_tile[d][col] = k0 + d < k && col0 + col < n ? b[at] : 0;
    }
    __syncthreads();
#pragma unroll
    for (int d = 0; d < kDepth; ++d) {
#pragma unroll
      for (int i = 0; i < kPatch; ++i) {
#pragma unroll
        for (int j = 0; j < kPatch; ++j) sum[i][j] += a_tile[y + 16 * i][d] * b_tile[d][x + 16 * j];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < kPatch; ++i) {
#pragma unroll
    for (int j = 0; j < kPatch; ++j) {
      const int row = row0 + y + 16 * i, col = col0 + x + 16 * j;
      if (row < m && col < n) c[row * n + col] = scale * sum[i][j];
    }
  }
}

// In place, with a warp for each row, which it holds in registers.
__global__ void __launch_bounds__(kThreads) softmax(float* scores, int rows, int n) {
  const int row = (blockIdx.x * kThreads + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  scores += row * n;

  float x[kLongestRow / 32], maximum = -INFINITY, total = 0;
#pragma unroll
  for (int i = 0; i < kLongestRow / 32; ++i) {
    x[i] = lane + 32 * i < n ? scores[lane + 32 * i] : -INFINITY;
    maximum = fmaxf(maximum, x[i]);
  }
  for (int gap = 16; gap > 0; gap /= 2) {
    maximum = fmaxf(maximum, __shfl_xor_sync(0xffffffff, maximum, gap));
  }
#pragma unroll
  for (float& value : x) total += value = __expf(value - maximum);
  for (int gap = 16; gap > 0; gap /= 2) total += __shfl_xor_sync(0xffffffff, total, gap);
  const float inverse = 1 / total;
#pragma unroll
  for (int i = 0; i < kLongestRow / 32; ++i) {
    if (lane + 32 * i < n) scores[lane + 32 * i] = x[i] * inverse;
  }
}

void attention(const float* q, const float* k, const float* v, float* out, int heads, int n) {
  const int rows = heads * n, count = rows * kHeadSize;
  const size_t bytes = count * sizeof(float);
  float* d_q;
  cudaMalloc(&d_q, 3 * bytes + sizeof(float) * rows * n);
  float *d_k = d_q + count, *d_v = d_k + count, *d_scores = d_v + count;
  float* d_out = d_q;  // The queries are finished with by then.
  cudaMemcpy(d_q, q, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_k, k, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_v, v, bytes, cudaMemcpyHostToDevice);

  const int tiles = (n + kTile - 1) / kTile;
  const float scale = 1 / sqrtf(kHeadSize);
  multiply<true>
      <<<dim3(tiles, tiles, heads), kThreads>>>(d_q, d_k, d_scores, n, n, kHeadSize, scale);
  softmax<<<(rows * 32 + kThreads - 1) / kThreads, kThreads>>>(d_scores, rows, n);
  multiply<false><<<dim3(kHeadSize / kTile, tiles, heads), kThreads>>>(d_scores, d_v, d_out, n,
                                                                       kHeadSize, n, 1);

  cudaMemcpy(out, d_out, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_q);
}

// Compares wmma products of layer shapes: a tile or a patch for each warp, shared staging, batches and bytes.
#include <cuda_fp16.h>
#include <mma.h>

#include "timing.h"

using namespace nvcuda::wmma;

// Inputs are m by k, weights n by k, and a warp computes P by P tiles.
template <class In, class Out, int P>
__global__ void linear(const In* x, const In* w, Out* y, int n, int k) {
  int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16 * P, col = blockIdx.x * 16 * P;
  fragment<accumulator, 16, 16, 16, Out> sum[P][P];
  for (int i = 0; i < P; i++)
    for (int j = 0; j < P; j++) fill_fragment(sum[i][j], Out(0));
  for (int d = 0; d < k; d += 16) {
    fragment<matrix_a, 16, 16, 16, In, row_major> a[P];
    fragment<matrix_b, 16, 16, 16, In, col_major> b[P];
    for (int i = 0; i < P; i++) {
      load_matrix_sync(a[i], x + (row + 16 * i) * k + d, k);
      load_matrix_sync(b[i], w + (col + 16 * i) * k + d, k);
    }
    for (int i = 0; i < P; i++)
      for (int j = 0; j < P; j++) mma_sync(sum[i][j], a[i], b[j], sum[i][j]);
  }
  for (int i = 0; i < P; i++)
    for (int j = 0; j < P; j++) store_matrix_sync(y + (row + 16 * i) * n + col + 16 * j, sum[i][j], n, mem_row_major);
}

// Four warps compute 64 by 64, each a strip of 16 rows, and apply ReLU.
__global__ void linear_staged(const half* x, const half* w, float* y, int n, int k) {
  __shared__ __align__(32) half xs[64][80], ws[64][80];
  int warp = threadIdx.x / 32;
  fragment<accumulator, 16, 16, 16, float> sum[4];
  for (auto& tile : sum) fill_fragment(tile, 0.0f);
  for (int d0 = 0; d0 < k; d0 += 64) {
    for (int e = threadIdx.x; e < 512; e += 128) {
      int r = e / 8, c = e % 8 * 8;
      *(int4*)&xs[r][c] = *(const int4*)&x[(blockIdx.y * 64 + r) * k + d0 + c];
      *(int4*)&ws[r][c] = *(const int4*)&w[(blockIdx.x * 64 + r) * k + d0 + c];
    }
    __syncthreads();
    for (int d = 0; d < 64; d += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> a;
      fragment<matrix_b, 16, 16, 16, half, col_major> b;
      load_matrix_sync(a, &xs[warp * 16][d], 80);
      for (int j = 0; j < 4; j++) {
        load_matrix_sync(b, &ws[j * 16][d], 80);
        mma_sync(sum[j], a, b, sum[j]);
      }
    }
    __syncthreads();
  }
  for (int j = 0; j < 4; j++) {
    for (int e = 0; e < sum[j].num_elements; e++) sum[j].x[e] = fmaxf(sum[j].x[e], 0);
    store_matrix_sync(y + (blockIdx.y * 64 + warp * 16) * n + blockIdx.x * 64 + j * 16, sum[j], n, mem_row_major);
  }
}

__global__ void many_small(const half* x, const half* w, float* y) {
  int at = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 256;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0.0f);
  load_matrix_sync(a, x + at, 16);
  load_matrix_sync(b, w + at, 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(y + at, c, 16, mem_row_major);
}

int main() {
  const int count = 12800000;
  std::vector<half> levels, host(count);
  for (int i = 0; i < 64; i++) levels.push_back(__float2half(i / 64.0f - 0.5f));
  for (half& h : host) h = levels[next_random() % 64];
  Buffer<half> x(host), w(host);
  Buffer<signed char> p(random_values<signed char>(1 << 20, 100)), q(random_values<signed char>(1 << 20, 100));
  Buffer<float> y(count);
  Buffer<int> z(1 << 20);
  time_launch("tile-256x768x768", [&] { linear<half, float, 1><<<dim3(48, 4), dim3(32, 4)>>>(x, w, y, 768, 768); });
  time_launch("tile-16x4096x3072", [&] { linear<half, float, 1><<<256, 32>>>(x, w, y, 4096, 3072); });
  time_launch("patch-512x768x1024", [&] { linear<half, float, 2><<<dim3(24, 4), dim3(32, 4)>>>(x, w, y, 768, 1024); });
  time_launch("scores-2048x2048x64", [&] { linear<half, float, 2><<<dim3(64, 32), dim3(32, 2)>>>(x, w, y, 2048, 64); });
  time_launch("bytes-512x512x1024", [&] { linear<signed char, int, 2><<<dim3(16, 4), dim3(32, 4)>>>(p, q, z, 512, 1024); });
  time_launch("staged-768x768x1024", [&] { linear_staged<<<dim3(12, 12), 128>>>(x, w, y, 768, 1024); });
  time_launch("batch-of-32000", [&] { many_small<<<4000, 256>>>(x, w, y); });
  return 0;
}

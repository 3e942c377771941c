// Compares shared-memory tiled products: tile widths, a conflicted layout, a runtime width and coarsening.
#include "timing.h"

template <int W>
__global__ void tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float as[W][W], bs[W][W];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * W + ty, col = blockIdx.x * W + tx;
  float dot = 0;
  for (int k0 = 0; k0 < n; k0 += W) {
    as[ty][tx] = row < n && k0 + tx < n ? a[row * n + k0 + tx] : 0;
    bs[ty][tx] = col < n && k0 + ty < n ? b[(k0 + ty) * n + col] : 0;
    __syncthreads();
    for (int k = 0; k < W; k++) dot += as[ty][k] * bs[k][tx];
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = dot;
}

__global__ void tiled_conflicts(const float* a, const float* b, float* c, int n) {
  __shared__ float as[32][32], bs[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * 32 + ty, col = blockIdx.x * 32 + tx;
  float dot = 0;
  for (int k0 = 0; k0 < n; k0 += 32) {
    as[tx][ty] = a[row * n + k0 + tx];
    bs[tx][ty] = b[(k0 + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < 32; k++) dot += as[k][ty] * bs[tx][k];
    __syncthreads();
  }
  c[row * n + col] = dot;
}

__global__ void tiled_dynamic(const float* a, const float* b, float* c, int n, int w) {
  extern __shared__ float tiles[];
  float *as = tiles, *bs = tiles + w * w;
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * w + ty, col = blockIdx.x * w + tx;
  float dot = 0;
  for (int k0 = 0; k0 < n; k0 += w) {
    as[ty * w + tx] = a[row * n + k0 + tx];
    bs[ty * w + tx] = b[(k0 + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < w; k++) dot += as[ty * w + k] * bs[k * w + tx];
    __syncthreads();
  }
  c[row * n + col] = dot;
}

__global__ void coarsened(const float* a, const float* b, float* c, int n) {
  __shared__ float as[32][32], bs[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int top = blockIdx.y * 32, col = blockIdx.x * 32 + tx;
  float dot[4] = {};
  for (int k0 = 0; k0 < n; k0 += 32) {
    for (int i = 0; i < 4; i++) {
      as[ty + 8 * i][tx] = a[(top + ty + 8 * i) * n + k0 + tx];
      bs[ty + 8 * i][tx] = b[(k0 + ty + 8 * i) * n + col];
    }
    __syncthreads();
    for (int k = 0; k < 32; k++)
      for (int i = 0; i < 4; i++) dot[i] += as[ty + 8 * i][k] * bs[k][tx];
    __syncthreads();
  }
  for (int i = 0; i < 4; i++) c[(top + ty + 8 * i) * n + col] = dot[i];
}

int main() {
  const int most = 768 * 768;
  Buffer<float> a(random_values<float>(most, 17, 0.125)), b(random_values<float>(most, 13, 0.25)), c(most);

  time_launch("tiled-8-n400", [&] { tiled<8><<<dim3(50, 50), dim3(8, 8)>>>(a, b, c, 400); });
  time_launch("tiled-16-n333", [&] { tiled<16><<<dim3(21, 21), dim3(16, 16)>>>(a, b, c, 333); });
  time_launch("tiled-16-n768", [&] { tiled<16><<<dim3(48, 48), dim3(16, 16)>>>(a, b, c, 768); });
  time_launch("tiled-32-n600", [&] { tiled<32><<<dim3(19, 19), dim3(32, 32)>>>(a, b, c, 600); });
  time_launch("conflicts-32-n512", [&] { tiled_conflicts<<<dim3(16, 16), dim3(32, 32)>>>(a, b, c, 512); });
  time_launch("dynamic-20-n480", [&] { tiled_dynamic<<<dim3(24, 24), dim3(20, 20), 3200>>>(a, b, c, 480, 20); });
  time_launch("coarsened-4-n704", [&] { coarsened<<<dim3(22, 22), dim3(32, 8)>>>(a, b, c, 704); });
  return 0;
}

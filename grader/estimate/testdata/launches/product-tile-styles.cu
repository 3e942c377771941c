// Compares ways to write a tiled product: 2-D and flat tiles, unrolled or not, fixed or run-time tile sizes.
#include "timing.h"

__global__ void tiles_2d(const float* A, const float* B, float* C, int n) {
  __shared__ float As[16][16], Bs[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
  float sum = 0;
  for (int base = 0; base < n; base += 16) {
    As[ty][tx] = row < n && base + tx < n ? A[row * n + base + tx] : 0;
    Bs[ty][tx] = col < n && base + ty < n ? B[(base + ty) * n + col] : 0;
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  if (row < n && col < n) C[row * n + col] = sum;
}

template <int T, int UNROLL>
__global__ void tiles_flat(const float* A, const float* B, float* C, int n) {
  __shared__ float a[T * T];
  __shared__ float b[T * T];
  const int r = threadIdx.x / T, c = threadIdx.x % T;
  A += blockIdx.y * T * n;
  B += blockIdx.x * T;
  float acc = 0;
  for (int done = 0; done < n; done += T, A += T, B += T * n) {
    a[threadIdx.x] = A[r * n + c];
    b[threadIdx.x] = B[r * n + c];
    __syncthreads();
#pragma unroll UNROLL
    for (int k = 0; k < T; ++k) acc += a[r * T + k] * b[k * T + c];
    __syncthreads();
  }
  C[(blockIdx.y * T + r) * n + blockIdx.x * T + c] = acc;
}

__global__ void tiles_dynamic(const float* A, const float* B, float* C, int n, int tile) {
  extern __shared__ float memory[];
  float *left = memory, *right = memory + tile * tile;
  int x = threadIdx.x, y = threadIdx.y;
  int i = blockIdx.y * tile + y, j = blockIdx.x * tile + x;
  float value = 0;
  for (int phase = 0; phase < n / tile; phase++) {
    left[y * tile + x] = A[i * n + phase * tile + x];
    right[y * tile + x] = B[(phase * tile + y) * n + j];
    __syncthreads();
    for (int k = 0; k < tile; k++) value += left[y * tile + k] * right[k * tile + x];
    __syncthreads();
  }
  C[i * n + j] = value;
}

// A times B transposed; the last tile of the depth may be short.
__global__ void times_transpose(const float* A, const float* B, float* C, int n, int depth) {
  __shared__ float rowsA[16][17], rowsB[16][17];
  int tx = threadIdx.x, ty = threadIdx.y;
  float dot = 0;
  for (int k0 = 0; k0 < depth; k0 += 16) {
    int width = min(16, depth - k0);
    if (tx < width) {
      rowsA[ty][tx] = A[(blockIdx.y * 16 + ty) * depth + k0 + tx];
      rowsB[ty][tx] = B[(blockIdx.x * 16 + ty) * depth + k0 + tx];
    }
    __syncthreads();
    for (int k = 0; k < width; k++) dot += rowsA[ty][k] * rowsB[tx][k];
    __syncthreads();
  }
  C[(blockIdx.y * 16 + ty) * n + blockIdx.x * 16 + tx] = dot;
}

__global__ void four_rows_each(const float* A, const float* B, float* C, int n) {
  __shared__ float sA[32][32], sB[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int top = blockIdx.y * 32, col = blockIdx.x * 32 + tx;
  float acc[4] = {0, 0, 0, 0};
  for (int t = 0; t < n; t += 32) {
    for (int w = 0; w < 4; w++) {
      sA[ty + 8 * w][tx] = A[(top + ty + 8 * w) * n + t + tx];
      sB[ty + 8 * w][tx] = B[(t + ty + 8 * w) * n + col];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 32; k++)
      for (int w = 0; w < 4; w++) acc[w] += sA[ty + 8 * w][k] * sB[k][tx];
    __syncthreads();
  }
  for (int w = 0; w < 4; w++) C[(top + ty + 8 * w) * n + col] = acc[w];
}

__global__ void tiles_double(const double* A, const double* B, double* C, int n) {
  __shared__ double tiles[2][8][8];
  int row = blockIdx.y * 8 + threadIdx.y, col = blockIdx.x * 8 + threadIdx.x;
  double sum = 0;
  for (int m = 0; m < n; m += 8) {
    tiles[0][threadIdx.y][threadIdx.x] = A[row * n + m + threadIdx.x];
    tiles[1][threadIdx.y][threadIdx.x] = B[(m + threadIdx.y) * n + col];
    __syncthreads();
    for (int e = 0; e < 8; e++) sum += tiles[0][threadIdx.y][e] * tiles[1][e][threadIdx.x];
    __syncthreads();
  }
  C[row * n + col] = sum;
}

int main() {
  const int N = 512 * 512;
  Buffer<float> a(random_values<float>(N, 100, 0.01)), b(random_values<float>(N, 100, 0.01)), c(N);
  Buffer<double> da(random_values<double>(N, 100, 0.01)), db(random_values<double>(N, 100, 0.01)), dc(N);

  time_launch("2d-16-guarded-410", [&] { tiles_2d<<<dim3(26, 26), dim3(16, 16)>>>(a, b, c, 410); });
  time_launch("flat-32-unrolled-416", [&] { tiles_flat<32, 32><<<dim3(13, 13), 1024>>>(a, b, c, 416); });
  time_launch("flat-16-rolled-320", [&] { tiles_flat<16, 1><<<dim3(20, 20), 256>>>(a, b, c, 320); });
  time_launch("dynamic-20-360", [&] { tiles_dynamic<<<dim3(18, 18), dim3(20, 20), 3200>>>(a, b, c, 360, 20); });
  time_launch("transposed-short-tile", [&] { times_transpose<<<dim3(28, 28), dim3(16, 16)>>>(a, b, c, 448, 203); });
  time_launch("four-rows-480", [&] { four_rows_each<<<dim3(15, 15), dim3(32, 8)>>>(a, b, c, 480); });
  time_launch("double-8-336", [&] { tiles_double<<<dim3(42, 42), dim3(8, 8)>>>(da, db, dc, 336); });
  return 0;
}

// Compares row and column sums of square, tall and wide matrices by thread, warp and tile.
#include "timing.h"

__global__ void row_per_thread(const float* m, float* sums, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float s = 0.0f;
  for (int c = 0; c < cols; c++) s += m[(size_t)r * cols + c];
  sums[r] = s;
}

__global__ void row_per_warp(const float* m, float* sums, int rows, int cols) {
  int r = blockIdx.x * blockDim.y + threadIdx.y;
  if (r >= rows) return;
  float s = 0.0f;
  for (int c = threadIdx.x; c < cols; c += 32) s += m[(size_t)r * cols + c];
  for (int d = 16; d > 0; d /= 2) s += __shfl_down_sync(0xffffffffu, s, d);
  if (threadIdx.x == 0) sums[r] = s;
}

__global__ void column_per_thread(const float* m, float* sums, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols) return;
  float s = 0.0f;
  for (int r = 0; r < rows; r++) s += m[(size_t)r * cols + c];
  sums[c] = s;
}

__global__ void column_in_place(const float* m, float* sums, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols) return;
  sums[c] = 0.0f;
  for (int r = 0; r < rows; r++) sums[c] += m[r * cols + c];
}

__global__ void column_tiles(const float* m, float* sums, int rows, int cols) {
  __shared__ float part[8][32];
  int c = blockIdx.x * 32 + threadIdx.x;
  float s = 0.0f;
  if (c < cols)
    for (int r = blockIdx.y * 8 + threadIdx.y; r < rows; r += 8 * gridDim.y) s += m[(size_t)r * cols + c];
  part[threadIdx.y][threadIdx.x] = s;
  __syncthreads();
  if (threadIdx.y == 0 && c < cols) {
    for (int k = 1; k < 8; k++) s += part[k][threadIdx.x];
    atomicAdd(&sums[c], s);
  }
}

int main() {
  const int N = 5000;
  Buffer<float> m(random_values<float>(N * N, 256, 1.0 / 256)), sums(1000000);
  time_launch("rows-thread", [&] { row_per_thread<<<(N + 255) / 256, 256>>>(m, sums, N, N); });
  time_launch("rows-warp", [&] { row_per_warp<<<N / 4, dim3(32, 4)>>>(m, sums, N, N); });
  time_launch("rows-thread-tall", [&] { row_per_thread<<<7813, 128>>>(m, sums, 1000000, 24); });
  time_launch("rows-warp-tall", [&] { row_per_warp<<<25000, dim3(32, 8)>>>(m, sums, 200000, 24); });
  time_launch("columns-thread", [&] { column_per_thread<<<(N + 255) / 256, 256>>>(m, sums, N, N); });
  time_launch("columns-thread-1500", [&] { column_per_thread<<<24, 64>>>(m, sums, 1500, 1500); });
  time_launch("columns-in-place", [&] { column_in_place<<<16, 128>>>(m, sums, 2048, 2048); });
  time_launch("columns-tiles", [&] { column_tiles<<<dim3(157, 16), dim3(32, 8)>>>(m, sums, N, N); });
  return 0;
}

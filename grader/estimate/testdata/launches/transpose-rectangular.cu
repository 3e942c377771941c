// Compares transposes of matrices that are not square, of bytes and doubles, in batches and in place.
#include "timing.h"

template <class T>
__global__ void direct(const T* in, T* out, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < cols) out[c * rows + r] = in[r * cols + c];
}

template <class T, int TILE, int PAD>
__global__ void staged(const T* in, T* out, int rows, int cols) {
  __shared__ T tile[TILE][TILE + PAD];
  in += (size_t)blockIdx.z * rows * cols;
  out += (size_t)blockIdx.z * rows * cols;
  int r0 = blockIdx.y * TILE, c0 = blockIdx.x * TILE, x = threadIdx.x;
  for (int y = threadIdx.y; y < TILE; y += blockDim.y)
    if (r0 + y < rows && c0 + x < cols) tile[y][x] = in[(r0 + y) * cols + c0 + x];
  __syncthreads();
  for (int y = threadIdx.y; y < TILE; y += blockDim.y)
    if (c0 + y < cols && r0 + x < rows) out[(c0 + y) * rows + r0 + x] = tile[x][y];
}

__global__ void swap_in_place(float* a, int n) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (c < n && r < c) {
    float kept = a[r * n + c];
    a[r * n + c] = a[c * n + r];
    a[c * n + r] = kept;
  }
}

static dim3 cover(int rows, int cols, int tile, int batch = 1) {
  return dim3((cols + tile - 1) / tile, (rows + tile - 1) / tile, batch);
}

int main() {
  Buffer<float> a(random_values<float>(12000000, 999)), b(12000000);
  Buffer<double> c(random_values<double>(6000000, 999)), d(6000000);
  Buffer<uint8_t> p(random_values<uint8_t>(3840 * 2160, 256)), q(3840 * 2160);
  time_launch("direct-5000x2100", [&] { direct<float><<<cover(5000, 2100, 16), dim3(16, 16)>>>(a, b, 5000, 2100); });
  time_launch("direct-bytes-4k", [&] { direct<uint8_t><<<cover(2160, 3840, 32), dim3(32, 32)>>>(p, q, 2160, 3840); });
  time_launch("staged-5000x2100", [&] { staged<float, 32, 1><<<cover(5000, 2100, 32), dim3(32, 8)>>>(a, b, 5000, 2100); });
  time_launch("staged-16-701x3001", [&] { staged<float, 16, 0><<<cover(701, 3001, 16), dim3(16, 16)>>>(a, b, 701, 3001); });
  time_launch("doubles-unpadded", [&] { staged<double, 32, 0><<<cover(1500, 4000, 32), dim3(32, 4)>>>(c, d, 1500, 4000); });
  time_launch("batch-197x64", [&] { staged<float, 32, 1><<<cover(197, 64, 32, 768), dim3(32, 8)>>>(a, b, 197, 64); });
  time_launch("in-place-3000", [&] { swap_in_place<<<cover(3000, 3000, 16), dim3(16, 16)>>>(a, 3000); });
  return 0;
}

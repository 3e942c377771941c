// Compares batches of small matrix products with a thread, a few threads or a block for each matrix.
#include "timing.h"

template <int D, bool Interleaved>
__global__ void threadPerMatrix(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int batch)
{
  const int m = blockIdx.x * blockDim.x + threadIdx.x;
  if (m >= batch) return;
  auto at = [=](int e) { return Interleaved ? e * batch + m : m * D * D + e; };
  float x[D * D], y[D * D];
  for (int e = 0; e < D * D; ++e) {
    x[e] = a[at(e)];
    y[e] = b[at(e)];
  }
  for (int i = 0; i < D; ++i)
    for (int j = 0; j < D; ++j) {
      float s = 0;
      for (int k = 0; k < D; ++k) s += x[i * D + k] * y[k * D + j];
      c[at(i * D + j)] = s;
    }
}

__global__ void threadPerElement(const float* a, const float* b, float* c, int batch, int d)
{
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e >= batch * d * d) return;
  const int base = e / (d * d) * d * d, i = (e - base) / d, j = e % d;
  float s = 0;
  for (int k = 0; k < d; ++k) s += a[base + i * d + k] * b[base + k * d + j];
  c[e] = s;
}

template <int D>
__global__ void blockPerMatrix(const float* a, const float* b, float* c)
{
  __shared__ float x[D][D], y[D][D];
  const int i = threadIdx.y, j = threadIdx.x, e = (blockIdx.x * D + i) * D + j;
  x[i][j] = a[e];
  y[i][j] = b[e];
  __syncthreads();
  float s = 0;
  for (int k = 0; k < D; ++k) s += x[i][k] * y[k][j];
  c[e] = s;
}

int main()
{
  const int elements = 9600000;
  Buffer<float> a(random_values<float>(elements, 200, 0.01)), b(random_values<float>(elements, 200, 0.01)), c(elements);

  time_launch("thread-3x3", [&] { threadPerMatrix<3, false><<<3907, 256>>>(a, b, c, 1000000); });
  time_launch("thread-4x4", [&] { threadPerMatrix<4, false><<<4688, 128>>>(a, b, c, 600000); });
  time_launch("thread-4x4-interleaved", [&] { threadPerMatrix<4, true><<<4688, 128>>>(a, b, c, 600000); });
  time_launch("element-10x10", [&] { threadPerElement<<<7813, 256>>>(a, b, c, 20000, 10); });
  time_launch("block-5x5", [&] { blockPerMatrix<5><<<100000, dim3(5, 5)>>>(a, b, c); });
  time_launch("block-16x16", [&] { blockPerMatrix<16><<<30000, dim3(16, 16)>>>(a, b, c); });
  time_launch("block-32x32", [&] { blockPerMatrix<32><<<2000, dim3(32, 32)>>>(a, b, c); });
  return 0;
}

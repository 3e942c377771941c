// Compares saxpy with a thread per element, grid-stride loops of several grids, chunks and float4.
#include "timing.h"

__global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void saxpy_grid_stride(int n, float a, const float* x, float* y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    y[i] = a * x[i] + y[i];
}

__global__ void saxpy_chunks(int n, int chunk, float a, const float* x, float* y) {
  int begin = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  int end = min(begin + chunk, n);
  for (int i = begin; i < end; i++) y[i] = a * x[i] + y[i];
}

__global__ void saxpy4(int n4, float a, const float4* __restrict__ x, float4* __restrict__ y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n4; i += blockDim.x * gridDim.x) {
    float4 u = x[i], v = y[i];
    v.x += a * u.x;
    v.y += a * u.y;
    v.z += a * u.z;
    v.w += a * u.w;
    y[i] = v;
  }
}

int main() {
  const int N = 20000000;
  Buffer<float> x(random_values<float>(N, 1000, 0.001)), y(N);

  time_launch("plain-20m", [&] { saxpy<<<(N + 255) / 256, 256>>>(N, 2.0f, x, y); });
  time_launch("plain-3500k", [&] { saxpy<<<(3500000 + 127) / 128, 128>>>(3500000, 2.0f, x, y); });
  time_launch("stride-32-blocks-10m", [&] { saxpy_grid_stride<<<32, 256>>>(N / 2, 2.0f, x, y); });
  time_launch("stride-132-blocks-3m", [&] { saxpy_grid_stride<<<132, 256>>>(3000000, 2.0f, x, y); });
  time_launch("stride-4224-blocks-20m", [&] { saxpy_grid_stride<<<4224, 256>>>(N, 2.0f, x, y); });
  time_launch("chunks-of-32-8m", [&] { saxpy_chunks<<<977, 256>>>(8000000, 32, 2.0f, x, y); });
  time_launch("float4-20m", [&] {
    saxpy4<<<1056, 256>>>(N / 4, 2.0f, (const float4*)x.data, (float4*)y.data);
  });
  return 0;
}

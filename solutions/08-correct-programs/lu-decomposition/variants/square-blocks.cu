// expect: passed
// Square blocks, on a matrix in managed memory.
#include <cstring>

__global__ void divide(float* a, int n, int k) {
  for (int i = k + 1 + threadIdx.x; i < n; i += blockDim.x) a[i * n + k] /= a[k * n + k];
}

__global__ void eliminate(float* a, int n, int k) {
  int j = k + 1 + blockIdx.x * 16 + threadIdx.x, i = k + 1 + blockIdx.y * 16 + threadIdx.y;
  if (i < n && j < n) a[i * n + j] -= a[i * n + k] * a[k * n + j];
}

void lu_decompose(float* a, int n) {
  const size_t bytes = sizeof(float) * n * n;
  float* shared;
  cudaMallocManaged(&shared, bytes);
  std::memcpy(shared, a, bytes);
  for (int k = 0; k + 1 < n; ++k) {
    const int blocks = (n - k + 14) / 16;
    divide<<<1, 512>>>(shared, n, k);
    eliminate<<<dim3(blocks, blocks), dim3(16, 16)>>>(shared, n, k);
  }
  cudaDeviceSynchronize();
  std::memcpy(a, shared, bytes);
  cudaFree(shared);
}

// expect: passed misses=depth
// A thread updates a whole column, with the pivot row in a register.
__global__ void divide(float* m, int n, int k) {
  for (int i = k + 1 + threadIdx.x; i < n; i += blockDim.x) m[i * n + k] /= m[k * n + k];
}

__global__ void eliminate(float* m, int n, int k) {
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j <= k || j >= n) return;
  const float above = m[k * n + j];
  for (int i = k + 1; i < n; ++i) m[i * n + j] -= m[i * n + k] * above;
}

void lu_decompose(float* a, int n) {
  float* m;
  cudaMalloc(&m, n * n * sizeof(float));
  cudaMemcpy(m, a, n * n * sizeof(float), cudaMemcpyHostToDevice);
  for (int k = 0; k + 1 < n; ++k) {
    divide<<<1, 256>>>(m, n, k);
    eliminate<<<(n + 63) / 64, 64>>>(m, n, k);
  }
  cudaMemcpy(a, m, n * n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(m);
}

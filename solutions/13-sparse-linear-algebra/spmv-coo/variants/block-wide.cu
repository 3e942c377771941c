// expect: passed past=shared_wavefronts
// A segmented scan over the whole block, in shared memory.
__global__ void spmv_coo(const int* row, const int* column, const float* value, const float* x,
                         float* y, int entries) {
  __shared__ int rows[256];
  __shared__ float sums[256];
  int t = threadIdx.x, j = blockIdx.x * 256 + t;
  rows[t] = j < entries ? row[j] : -1;
  sums[t] = j < entries ? value[j] * x[column[j]] : 0;
  __syncthreads();
  for (int d = 1; d < 256; d *= 2) {
    float add = t >= d && rows[t - d] == rows[t] ? sums[t - d] : 0;
    __syncthreads();
    sums[t] += add;
    __syncthreads();
  }
  if (j < entries && (t == 255 || rows[t + 1] != rows[t])) atomicAdd(&y[rows[t]], sums[t]);
}

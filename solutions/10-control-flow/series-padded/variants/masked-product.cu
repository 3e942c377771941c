// expect: passed past=weighted_instructions
// No padding: every thread runs all the steps, and multiplies the unwanted terms by zero.
__global__ void series_padded(const double* x, const double* y, double* z) {
  extern __shared__ double staged[];
  const int n = blockDim.x, k = threadIdx.x;
  staged[k] = x[k];
  staged[n + k] = y[k];
  __syncthreads();
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += staged[i] * staged[n + k - i] * (i <= k);
  z[k] = sum;
}

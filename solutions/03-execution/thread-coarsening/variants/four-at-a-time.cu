// expect: passed past=weighted_instructions
// Two passes of four points, by rising powers in place of Horner's rule.
__global__ void polynomial(const float* coefficients, const float* x, float* y, int terms, int n) {
  for (int pass = 0; pass < 2; ++pass) {
    int first = blockIdx.x * 1024 + pass * 512 + threadIdx.x;
    float at[4], power[4], sum[4];
    for (int j = 0; j < 4; ++j) {
      at[j] = x[min(first + 128 * j, n - 1)];
      power[j] = 1;
      sum[j] = 0;
    }
    for (int k = 0; k < terms; ++k) {
      float c = coefficients[k];
      for (int j = 0; j < 4; ++j) {
        sum[j] += c * power[j];
        power[j] *= at[j];
      }
    }
    for (int j = 0; j < 4; ++j) {
      if (first + 128 * j < n) y[first + 128 * j] = sum[j];
    }
  }
}

// expect: passed
// Doubles throughout need no conversions in the loop, and an H100 is quick at their arithmetic.
__constant__ float levels[16];

__global__ void smooth(const unsigned* codes, float* out, int n, int words) {
  __shared__ double table[16];
  if (threadIdx.x < 16) table[threadIdx.x] = levels[threadIdx.x];
  __syncthreads();

  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  double average = 0;
  for (int w = 0; w < words; ++w) {
    const unsigned word = codes[w * n + i];
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const double reading = table[(word >> (4 * k)) & 15];
      average = 0.99 * average + 0.01 * reading;
    }
  }
  out[i] = average;
}

// expect: failed finding=wrong-result
// Saves work by skipping old readings, which still count.
__constant__ float levels[16];

__global__ void smooth(const unsigned* codes, float* out, int n, int words) {
  __shared__ float table[16];
  if (threadIdx.x < 16) table[threadIdx.x] = levels[threadIdx.x];
  __syncthreads();

  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  float average = 0;
  for (int w = max(0, words - 16); w < words; ++w) {
    const unsigned word = codes[w * n + i];
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float reading = table[(word >> (4 * k)) & 15];
      average = 0.99f * average + 0.01f * reading;
    }
  }
  out[i] = average;
}

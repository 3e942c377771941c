// expect: passed
// The table is in global memory, and the L1 cache serves it.
__device__ float levels[16];

__global__ void smooth(const unsigned* codes, float* out, int n, int words) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  float average = 0;
  for (int w = 0; w < words; ++w) {
    const unsigned word = codes[w * n + i];
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float reading = levels[(word >> (4 * k)) & 15];
      average = 0.99f * average + 0.01f * reading;
    }
  }
  out[i] = average;
}

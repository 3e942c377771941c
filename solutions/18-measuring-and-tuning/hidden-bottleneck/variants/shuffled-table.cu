// expect: passed
// Each lane holds one level in a register, and a shuffle looks it up.
__constant__ float levels[16];

__global__ void smooth(const unsigned* codes, float* out, int n, int words) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float level = levels[threadIdx.x % 16];

  float average = 0;
  for (int w = 0; w < words; ++w) {
    const unsigned word = i < n ? codes[w * n + i] : 0;
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float reading = __shfl_sync(0xffffffff, level, (word >> (4 * k)) & 15);
      average = 0.99f * average + 0.01f * reading;
    }
  }
  if (i < n) out[i] = average;
}

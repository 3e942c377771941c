// expect: passed past=local_bytes
// Every thread copies the table to an array of its own, which lands in local memory.
__constant__ float levels[16];

__global__ void smooth(const unsigned* codes, float* out, int n, int words) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  float table[16];
  for (int c = 0; c < 16; ++c) table[c] = levels[c];

  float average = 0;
  for (int w = 0; w < words; ++w) {
    const unsigned word = codes[w * n + i];
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float reading = table[(word >> (4 * k)) & 15];
      average = 0.99f * average + 0.01f * reading;
    }
  }
  out[i] = average;
}

// The value that each 4-bit code stands for. The tests fill this array by name.
__constant__ float levels[16];

// TODO: this is correct. Find out from the profile why it is slow, and mend it.
__global__ void smooth(const unsigned* codes, float* out, int n, int words) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  float average = 0;
  for (int w = 0; w < words; ++w) {
    const unsigned word = codes[w * n + i];
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float reading = levels[(word >> (4 * k)) & 15];
      average = 0.99 * average + 0.01 * reading;
    }
  }
  out[i] = average;
}

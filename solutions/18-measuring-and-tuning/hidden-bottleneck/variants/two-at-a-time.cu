// expect: passed
// A table of 256 entries takes two readings in one step, at the price of some bank conflicts.
__constant__ float levels[16];

__global__ void smooth(const unsigned* codes, float* out, int n, int words) {
  __shared__ float table[16], pairs[256];
  if (threadIdx.x < 16) table[threadIdx.x] = levels[threadIdx.x];
  __syncthreads();
  pairs[threadIdx.x] = 0.01f * (0.99f * table[threadIdx.x % 16] + table[threadIdx.x / 16]);
  __syncthreads();

  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  float average = 0;
  for (int w = 0; w < words; ++w) {
    const unsigned word = codes[w * n + i];
#pragma unroll
    for (int k = 0; k < 4; ++k) average = 0.9801f * average + pairs[(word >> (8 * k)) & 255];
  }
  out[i] = average;
}

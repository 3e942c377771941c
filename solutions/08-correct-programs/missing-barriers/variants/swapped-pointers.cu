// expect: passed past=weighted_instructions
// Swaps two arrays, which is fine, but takes two remainders in every step.
__global__ void smooth(const float* in, float* out, int n, int steps) {
  __shared__ float a[256], b[256];
  float *from = a, *to = b;
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  int m = min(256, n - (int)blockIdx.x * 256);
  if (i < n) from[t] = in[i];
  __syncthreads();
  for (int s = 0; s < steps; ++s) {
    if (i < n) to[t] = (from[(t + m - 1) % m] + 2 * from[t] + from[(t + 1) % m]) / 4;
    __syncthreads();
    float* swap = from;
    from = to;
    to = swap;
  }
  if (i < n) out[i] = from[t];
}

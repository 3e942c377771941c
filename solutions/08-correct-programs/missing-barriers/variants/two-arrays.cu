// expect: passed
// Reads from one array and writes to the other, then swaps them.
__global__ void smooth(const float* in, float* out, int n, int steps) {
  __shared__ float a[256], b[256];
  float *from = a, *to = b;
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  int m = min(256, n - (int)blockIdx.x * 256);
  const int left = (t + m - 1) % m, right = (t + 1) % m;
  if (i < n) from[t] = in[i];
  __syncthreads();
  for (int s = 0; s < steps; ++s) {
    if (i < n) to[t] = (from[left] + 2 * from[t] + from[right]) / 4;
    __syncthreads();
    float* swap = from;
    from = to;
    to = swap;
  }
  if (i < n) out[i] = from[t];
}

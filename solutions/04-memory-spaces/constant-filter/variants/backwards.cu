// expect: passed
// From the last tap down.
__constant__ float weights[64];

__global__ void filter(const float* in, float* out, int n, int taps) {
  int i = blockIdx.x * 128 + threadIdx.x;
  if (i < n) {
    const float* window = in + i;
    float sum = 0;
    for (int k = taps - 1; k >= 0; --k) sum = fmaf(window[k], weights[k], sum);
    out[i] = sum;
  }
}

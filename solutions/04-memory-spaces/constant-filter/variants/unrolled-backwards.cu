// expect: passed past=branches
// A loop of fixed length with a branch for each tap, so that no two loads overlap.
__constant__ float weights[64];

__global__ void filter(const float* in, float* out, int n, int taps) {
  int i = blockIdx.x * 128 + threadIdx.x;
  if (i < n) {
    const float* window = in + i;
    float sum = 0;
#pragma unroll
    for (int k = 63; k >= 0; --k) {
      if (k < taps) sum = fmaf(window[k], weights[k], sum);
    }
    out[i] = sum;
  }
}

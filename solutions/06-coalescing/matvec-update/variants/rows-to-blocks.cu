// expect: passed misses=cgma,sharing
// Gives each row to one block, which leaves most blocks idle on a wide matrix.
__global__ void matvec_update(float* a, const float* c, const float* b, int rows, int cols) {
  __shared__ float bs[512];
  int t = threadIdx.x, lane = t % 32;
  for (int base = 0; base < cols; base += 512) {
    int size = min(512, cols - base);
    if (t < size) bs[t] = b[base + t];
    __syncthreads();
    for (int i = blockIdx.x * 16 + t / 32; i < rows; i += gridDim.x * 16) {
      float sum = 0;
      for (int j = lane; j < size; j += 32) sum += c[i * cols + base + j] * bs[j];
      for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(0xffffffff, sum, d);
      if (lane == 0) a[i] -= sum;
    }
    __syncthreads();
  }
}

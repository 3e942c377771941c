// expect: passed past=global_atomic_sectors
// A warp sums a row with shuffles, and then one lane alone makes each atomic update.
__global__ void matvec_update(float* a, const float* c, const float* b, int rows, int cols) {
  int lane = threadIdx.x % 32, j = blockIdx.x * 64 + lane;
  float b0 = j < cols ? b[j] : 0, b1 = j + 32 < cols ? b[j + 32] : 0;
  for (int i = threadIdx.x / 32; i < rows; i += 16) {
    float sum = 0;
    if (j < cols) sum += c[i * cols + j] * b0;
    if (j + 32 < cols) sum += c[i * cols + j + 32] * b1;
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if (lane == 0) atomicAdd(a + i, -sum);
  }
}

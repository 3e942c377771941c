// expect: passed
// A warp sums 32 rows with shuffles, keeps one in each lane, and updates them together.
__global__ void matvec_update(float* a, const float* c, const float* b, int rows, int cols) {
  int lane = threadIdx.x % 32, j = blockIdx.x * 64 + lane;
  float b0 = j < cols ? b[j] : 0, b1 = j + 32 < cols ? b[j + 32] : 0;
  const int first = threadIdx.x - lane;
  float mine = 0;
#pragma unroll 8
  for (int r = 0; r < 32; ++r) {
    const int i = first + r;
    float sum = i < rows && j < cols ? c[i * cols + j] * b0 : 0;
    sum += i < rows && j + 32 < cols ? c[i * cols + j + 32] * b1 : 0;
    for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(0xffffffff, sum, d);
    if (lane == r) mine = sum;
  }
  if (threadIdx.x < rows) atomicAdd(a + threadIdx.x, -mine);
}

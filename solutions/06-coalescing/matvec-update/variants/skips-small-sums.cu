// expect: failed finding=wrong-result
// Takes a sum below 1e-12 to be negligible, whatever the scale of the data.
__global__ void matvec_update(float* a, const float* c, const float* b, int rows, int cols) {
  const int lane = threadIdx.x % 32, top = threadIdx.x - lane;
  const int j0 = blockIdx.x * 64 + lane, j1 = j0 + 32;
  const float b0 = j0 < cols ? b[j0] : 0, b1 = j1 < cols ? b[j1] : 0;
  float mine = 0;
  for (int k = 0; k < 32 && top + k < rows; ++k) {
    const float* row = c + size_t(top + k) * cols;
    float s = (j0 < cols ? row[j0] * b0 : 0) + (j1 < cols ? row[j1] * b1 : 0);
    for (int m = 16; m; m /= 2) s += __shfl_xor_sync(~0u, s, m);
    if (lane == k) mine = s;
  }
  if (fabsf(mine) > 1e-12f) atomicAdd(a + threadIdx.x, -mine);
}

// expect: failed finding=out-of-bounds
// Interior blocks skip the bounds checks, but the test for one is a row short.
__constant__ float weights[7][7];

__global__ void convolve(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[22][48];
  const int tx = threadIdx.x, ty = threadIdx.y, r0 = blockIdx.y * 16 - 3, c0 = blockIdx.x * 16 - 3;
  const bool interior = r0 >= 0 && c0 >= 0 && r0 + 21 <= rows && c0 + 22 <= cols;
  for (int s = ty * 16 + tx; s < 484; s += 256) {
    const int r = r0 + s / 22, c = c0 + s % 22;
    tile[s / 22][s % 22] =
        interior || (r >= 0 && r < rows && c >= 0 && c < cols) ? in[r * cols + c] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int dy = 0; dy < 7; ++dy)
    for (int dx = 0; dx < 7; ++dx) {
      sum += weights[dy][dx] * tile[ty + dy][tx + dx];
    }
  const int row = r0 + 3 + ty, col = c0 + 3 + tx;
  if (row < rows && col < cols) out[row * cols + col] = sum;
}

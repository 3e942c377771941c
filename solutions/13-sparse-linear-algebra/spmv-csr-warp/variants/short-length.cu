// expect: failed finding=wrong-result
// Keeps the length of a row in 16 bits.
constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

__global__ void spmv_csr_warp(const int* __restrict__ row_start, const int* __restrict__ column,
                              const float* __restrict__ value, const float* __restrict__ x,
                              float* __restrict__ y, int rows) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  // A warp leaves as a whole or not at all, so the shuffles below have all their lanes.
  if (row >= rows) return;

  const int start = row_start[row];
  const short length = row_start[row + 1] - start;
  float sum = 0;
  for (int j = lane; j < length; j += kWarpSize) sum += value[start + j] * x[column[start + j]];

#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(kAllLanes, sum, distance);
  }
  if (lane == 0) y[row] = sum;
}

// expect: failed finding=wrong-result
// Tests the offset instead of the warp's number, and so drops a negative offset.
constexpr int kBlock = 512;
constexpr int kWarp = 32;
constexpr int kWarps = kBlock / kWarp;

__device__ int warp_inclusive_scan(int v, int lane) {
#pragma unroll
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const int left = __shfl_up_sync(0xffffffffu, v, distance);
    if (lane >= distance) v += left;
  }
  return v;
}

__global__ void block_scan(const int* __restrict__ in, int* __restrict__ out, int n) {
  __shared__ int of_warp[kWarps];
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  const int i = blockIdx.x * kBlock + threadIdx.x;

  const int value = i < n ? in[i] : 0;
  const int inclusive = warp_inclusive_scan(value, lane);
  if (lane == kWarp - 1) of_warp[warp] = inclusive;
  __syncthreads();

  // Replace each warp's total by the total of the warps before it.
  if (warp == 0) {
    const int total = lane < kWarps ? of_warp[lane] : 0;
    const int before = warp_inclusive_scan(total, lane) - total;
    if (lane < kWarps) of_warp[lane] = before;
  }
  __syncthreads();

  int sum = inclusive - value;
  if (of_warp[warp] > 0) sum += of_warp[warp];
  if (i < n) out[i] = sum;
}

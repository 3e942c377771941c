// expect: failed finding=wrong-result
// Each thread of the last block adds at most four of the sums.
constexpr int kBlock = 256;

// Returns the sum of `value` over the block, to every thread. All of them must call it.
__device__ float block_sum(float value) {
  __shared__ float of_warp[kBlock / 32];
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffffu, value, distance);
  __syncthreads();  // An earlier call may still be reading.
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  float sum = 0;
  for (int warp = 0; warp < kBlock / 32; ++warp) sum += of_warp[warp];
  return sum;
}

__global__ void sum_all(const float* __restrict__ in, float* partial, unsigned* tickets,
                        float* total, int n) {
  float sum = 0;
  for (int i = blockIdx.x * kBlock + threadIdx.x; i < n; i += gridDim.x * kBlock) sum += in[i];
  sum = block_sum(sum);

  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();  // Whoever sees this ticket also sees the sum.
    // atomicInc wraps round to 0 after the last ticket, which resets the counter.
    is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();  // The loads below come after the other blocks' tickets.
  }
  __syncthreads();
  if (!is_last) return;

  sum = 0;
  for (int round = 0; round < 4; ++round) {
    const int block = round * kBlock + threadIdx.x;
    if (block < gridDim.x) sum += partial[block];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) *total = sum;
}

// expect: failed finding=wrong-result
// One compare-and-swap and no retry: a block that loses drops its maximum.
__global__ void find_max(const float* in, float* result, int n) {
  __shared__ float of_warp[8];
  const int i = blockIdx.x * 256 + threadIdx.x;
  float value = i < n ? in[i] : -INFINITY;
  for (int distance = 16; distance > 0; distance /= 2)
    value = fmaxf(value, __shfl_xor_sync(0xffffffffu, value, distance));
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (const float other : of_warp) value = fmaxf(value, other);
  const float seen = atomicAdd(result, 0.0f);
  if (value > seen)
    atomicCAS(reinterpret_cast<int*>(result), __float_as_int(seen), __float_as_int(value));
}

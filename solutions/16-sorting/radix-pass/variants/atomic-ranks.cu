// expect: failed finding=wrong-result
// Stable only if the threads happen to arrive in order.
__global__ void radix_pass(const unsigned* keys, const int* values, const int* offsets,
                           unsigned* keys_out, int* values_out, int n, int shift) {
  __shared__ int next[16];
  if (threadIdx.x < 16) next[threadIdx.x] = offsets[threadIdx.x * gridDim.x + blockIdx.x];
  __syncthreads();
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n) return;
  const int to = atomicAdd(&next[keys[i] >> shift & 15], 1);
  keys_out[to] = keys[i];
  values_out[to] = values[i];
}

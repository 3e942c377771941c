// expect: failed finding=wrong-result
// The maximum covers only the first 1,024 columns, so a large score after them overflows.
#include <math.h>

constexpr int kBlock = 256;
constexpr int kMaxCols = 2048;
constexpr int kPerThread = kMaxCols / kBlock;
constexpr int kWarp = 32;
constexpr int kWarps = kBlock / kWarp;

template <class Combine>
__device__ float block_reduce(float v, float* of_warp, Combine combine) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2)
    v = combine(v, __shfl_xor_sync(0xffffffffu, v, distance));
  if (threadIdx.x % kWarp == 0) of_warp[threadIdx.x / kWarp] = v;
  __syncthreads();
  v = of_warp[0];
  for (int warp = 1; warp < kWarps; ++warp) v = combine(v, of_warp[warp]);
  return v;
}

__global__ void softmax(const float* __restrict__ in, float* __restrict__ out, int cols) {
  __shared__ float maxima[kWarps], sums[kWarps];
  const size_t row = static_cast<size_t>(blockIdx.x) * cols;

  float x[kPerThread];
  float most = -INFINITY;
#pragma unroll
  for (int j = 0; j < kPerThread; ++j) {
    const int col = j * kBlock + threadIdx.x;
    x[j] = col < cols ? in[row + col] : -INFINITY;
    if (col < 1024) most = fmaxf(most, x[j]);
  }
  most = block_reduce(most, maxima, [](float a, float b) { return fmaxf(a, b); });

  float sum = 0;
#pragma unroll
  for (int j = 0; j < kPerThread; ++j) {
    x[j] = __expf(x[j] - most);
    sum += x[j];
  }
  const float scale = 1 / block_reduce(sum, sums, [](float a, float b) { return a + b; });

#pragma unroll
  for (int j = 0; j < kPerThread; ++j) {
    const int col = j * kBlock + threadIdx.x;
    if (col < cols) out[row + col] = x[j] * scale;
  }
}

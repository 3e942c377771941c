// Compares reductions for statistics: ranges, squared errors, counts, variances and a pass through global memory.
#include <cfloat>

#include "timing.h"

__global__ void minAndMax(const float* values, float2* ranges, int n) {
  __shared__ float low[512], high[512];
  int t = threadIdx.x, i = blockIdx.x * 512 + t;
  low[t] = i < n ? values[i] : FLT_MAX;
  high[t] = i < n ? values[i] : -FLT_MAX;
  for (int half = 256; half >= 1; half /= 2) {
    __syncthreads();
    if (t < half) {
      low[t] = fminf(low[t], low[t + half]);
      high[t] = fmaxf(high[t], high[t + half]);
    }
  }
  if (t == 0) ranges[blockIdx.x] = make_float2(low[0], high[0]);
}

__device__ float warpTotal(float v) {
  for (int mask = 16; mask; mask >>= 1) v += __shfl_xor_sync(~0u, v, mask);
  return v;
}

__global__ void squaredError(const float* guess, const float* truth, float* loss, int n) {
  __shared__ float warps[32];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float d = guess[i] - truth[i];
    sum += d * d;
  }
  sum = warpTotal(sum);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = warpTotal(threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicAdd(loss, sum);
  }
}

__global__ void countAbove(const float* values, int* counts, float limit, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int count = __syncthreads_count(i < n && values[i] > limit);
  if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

__global__ void rowVariance(const float* values, float* variance, int rows, int cols) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  const float* mine = values + (size_t)row * cols;
  float sum = 0, squares = 0;
  for (int c = lane; c < cols; c += 32) sum += mine[c];
  float mean = warpTotal(sum) / cols;
  for (int c = lane; c < cols; c += 32) squares += (mine[c] - mean) * (mine[c] - mean);
  squares = warpTotal(squares);
  if (lane == 0) variance[row] = squares / (cols - 1);
}

__global__ void welfordColumns(const float* values, float* variance, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols) return;
  float mean = 0, m2 = 0;
  for (int r = 0; r < rows; r++) {
    float x = values[r * cols + c], d = x - mean;
    mean += d / (r + 1);
    m2 += d * (x - mean);
  }
  variance[c] = m2 / (rows - 1);
}

__global__ void maxInGlobal(float* values, float* maxima) {
  float* mine = values + 2 * blockIdx.x * blockDim.x;
  for (int half = blockDim.x; half >= 1; half /= 2) {
    if (threadIdx.x < half) mine[threadIdx.x] = fmaxf(mine[threadIdx.x], mine[threadIdx.x + half]);
    __syncthreads();
  }
  if (threadIdx.x == 0) maxima[blockIdx.x] = mine[0];
}

int main() {
  const int n = 21000000;
  Buffer<float> x(random_values<float>(n, 10000, 1e-4)), y(random_values<float>(n, 10000, 1e-4)), out(1 << 16), loss(1);
  Buffer<float2> ranges(8192);
  Buffer<int> counts(1 << 16);
  time_launch("min-max-3m", [&] { minAndMax<<<5860, 512>>>(x, ranges, 3000000); });
  time_launch("squared-error-21m", [&] { squaredError<<<528, 512>>>(x, y, loss, n); }, [&] { loss.clear(); });
  time_launch("squared-error-2m", [&] { squaredError<<<64, 256>>>(x, y, loss, 2000000); }, [&] { loss.clear(); });
  time_launch("count-16m", [&] { countAbove<<<62500, 256>>>(x, counts, 0.7f, 16000000); });
  time_launch("row-variance", [&] { rowVariance<<<7500, 128>>>(x, out, 30000, 700); });
  time_launch("welford-columns", [&] { welfordColumns<<<40, 128>>>(x, out, 900, 5000); });
  time_launch("max-in-global-4m", [&] { maxInGlobal<<<8192, 256>>>(y, out); });
  return 0;
}

// Compares sparse products: rows by threads and by eight lanes, dense right sides, diagonals, blocks and transposes.
#include "timing.h"

struct Csr {
  int rows;
  const int *start, *column;
  const float* value;
};

__global__ void rowPerThread(Csr a, const float* x, float* y) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= a.rows) return;
  float dot = 0;
  for (int e = a.start[r]; e < a.start[r + 1]; e++) dot += a.value[e] * x[a.column[e]];
  y[r] = dot;
}

__global__ void rowPerEightLanes(Csr a, const float* x, float* y) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, r = t / 8;
  float dot = 0;
  if (r < a.rows)
    for (int e = a.start[r] + t % 8, end = a.start[r + 1]; e < end; e += 8) dot += a.value[e] * __ldg(x + a.column[e]);
  for (int d = 4; d; d /= 2) dot += __shfl_down_sync(~0u, dot, d, 8);
  if (r < a.rows && t % 8 == 0) y[r] = dot;
}

__global__ void timesDense(Csr a, const float* x, float* y) {
  int r = blockIdx.x * blockDim.y + threadIdx.y;
  if (r >= a.rows) return;
  float dot = 0;
  for (int e = a.start[r]; e < a.start[r + 1]; e++) dot += a.value[e] * x[a.column[e] * 32 + threadIdx.x];
  y[r * 32 + threadIdx.x] = dot;
}

__global__ void transposedProduct(Csr a, const float* x, float* y) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r < a.rows)
    for (int e = a.start[r]; e < a.start[r + 1]; e++) atomicAdd(y + a.column[e], a.value[e] * x[r]);
}

__global__ void diagonals(int rows, int count, const int* offset, const float* value, const float* x, float* y) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float dot = 0;
  for (int d = 0; d < count; d++) {
    int c = r + offset[d];
    if (c >= 0 && c < rows) dot += value[d * rows + r] * x[c];
  }
  y[r] = dot;
}

// Every entry is a block of 3 by 3.
__global__ void blocksOfThree(Csr a, const float* x, float* y) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, r = t / 3;
  if (r >= a.rows) return;
  float dot = 0;
  for (int e = a.start[r]; e < a.start[r + 1]; e++)
    for (int j = 0; j < 3; j++) dot += a.value[e * 9 + t % 3 * 3 + j] * x[a.column[e] * 3 + j];
  y[t] = dot;
}

int main() {
  const int rows = 600000;
  std::vector<int> starts{0}, near, anywhere;
  for (int r = 0; r < rows; r++) {
    int length = next_random() % 100 ? 4 + next_random() % 20 : 150;
    for (int k = 0; k < length; k++) {
      near.push_back((r + next_random() % 3000) % rows);
      anywhere.push_back(next_random() % 100000);
    }
    std::sort(near.end() - length, near.end());
    std::sort(anywhere.end() - length, anywhere.end());
    starts.push_back(near.size());
  }
  Buffer<int> start(starts), banded(near), scattered(anywhere);
  Buffer<int> offsets(std::vector<int>{-16900, -130, -1, 0, 1, 130, 16900});
  Buffer<float> value(random_values<float>(16000000, 100, 0.01)), x(random_values<float>(3200000, 100, 0.01)), y(3200000);
  time_launch("thread-banded-600k", [&] { rowPerThread<<<2344, 256>>>({rows, start, banded, value}, x, y); });
  time_launch("thread-scattered-100k", [&] { rowPerThread<<<782, 128>>>({100000, start, scattered, value}, x, y); });
  time_launch("eight-lanes-600k", [&] { rowPerEightLanes<<<18750, 256>>>({rows, start, banded, value}, x, y); });
  time_launch("times-32-columns", [&] { timesDense<<<25000, dim3(32, 4)>>>({100000, start, scattered, value}, x, y); });
  time_launch("seven-diagonals", [&] { diagonals<<<8583, 256>>>(2197000, 7, offsets, value, x, y); });
  time_launch("blocks-of-three", [&] { blocksOfThree<<<1563, 192>>>({100000, start, banded, value}, x, y); });
  time_launch("transposed-200k", [&] { transposedProduct<<<782, 256>>>({200000, start, scattered, value}, x, y); }, [&] { y.clear(); });
  return 0;
}

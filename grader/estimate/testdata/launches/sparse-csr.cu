// Compares scalar and vector CSR matrix-vector products on short, long and skewed rows.
#include "timing.h"

struct Csr {
  int rows;
  const int *ptr, *col;
  const float* val;
};

__global__ void spmv_scalar(Csr a, const float* x, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < a.rows) {
    float dot = 0;
    for (int k = a.ptr[row]; k < a.ptr[row + 1]; k++) dot += a.val[k] * x[a.col[k]];
    y[row] = dot;
  }
}

template <int LANES>
__global__ void spmv_vector(Csr a, const float* __restrict__ x, float* __restrict__ y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
  float dot = 0;
  if (row < a.rows)
    for (int k = a.ptr[row] + lane, end = a.ptr[row + 1]; k < end; k += LANES) dot += a.val[k] * x[a.col[k]];
  for (int d = LANES / 2; d > 0; d /= 2) dot += __shfl_down_sync(0xffffffff, dot, d, LANES);
  if (row < a.rows && lane == 0) y[row] = dot;
}

template <class Length>
static std::vector<int> row_pointers(int rows, Length length) {
  std::vector<int> ptr(rows + 1);
  for (int r = 0; r < rows; r++) ptr[r + 1] = ptr[r] + length();
  return ptr;
}

struct Matrix {
  Buffer<int> ptr, col;
  Buffer<float> val;
  Matrix(const std::vector<int>& p, int columns)
      : ptr(p), col(random_values<int>(p.back(), columns)), val(random_values<float>(p.back(), 100, 0.01)) {}
  Csr view() const { return {int(ptr.size - 1), ptr, col, val}; }
};

int main() {
  Matrix shorts(row_pointers(300000, [] { return 4 + next_random() % 7; }), 300000);
  Matrix longs(row_pointers(40000, [] { return 200 + next_random() % 200; }), 40000);
  Matrix skewed(row_pointers(150000, [] { return 2 + 20000 / (2 + next_random() % 10000); }), 150000);
  Buffer<float> x(random_values<float>(300000, 100, 0.01)), y(300000);
  time_launch("scalar-short", [&] { spmv_scalar<<<1172, 256>>>(shorts.view(), x, y); });
  time_launch("warp-short", [&] { spmv_vector<32><<<37500, 256>>>(shorts.view(), x, y); });
  time_launch("four-lanes-short", [&] { spmv_vector<4><<<9375, 128>>>(shorts.view(), x, y); });
  time_launch("scalar-long", [&] { spmv_scalar<<<313, 128>>>(longs.view(), x, y); });
  time_launch("warp-long", [&] { spmv_vector<32><<<10000, 128>>>(longs.view(), x, y); });
  time_launch("scalar-skewed", [&] { spmv_scalar<<<586, 256>>>(skewed.view(), x, y); });
  time_launch("warp-skewed", [&] { spmv_vector<32><<<18750, 256>>>(skewed.view(), x, y); });
  return 0;
}

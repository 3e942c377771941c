// Compares walks along the rows and down the columns of a row-major matrix.
#include "timing.h"

__global__ void row_sums(const float* a, float* sums, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int c = 0; c < cols; c++) sum += a[r * cols + c];
  sums[r] = sum;
}

__global__ void column_sums(const float* a, float* sums, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols) return;
  float sum = 0;
  for (int r = 0; r < rows; r++) sum += a[r * cols + c];
  sums[c] = sum;
}

__global__ void row_running_total(float* out, const float* a, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float total = 0;
  for (int c = 0; c < cols; c++) {
    total += a[r * cols + c];
    out[r * cols + c] = total;
  }
}

template <bool XIsRow>
__global__ void matrix_add(const float* a, const float* b, float* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int at = XIsRow ? x * n + y : y * n + x;
  c[at] = a[at] + b[at];
}

int main() {
  const int n = 3000;
  Buffer<float> a(4096 * 6144), b(random_values<float>(n * n, 50)), c(n * n);

  time_launch("row-sums-4096x4096", [&] { row_sums<<<16, 256>>>(a, c, 4096, 4096); });
  time_launch("row-sums-250000x100", [&] { row_sums<<<977, 256>>>(a, c, 250000, 100); });
  time_launch("column-sums-4096x6144", [&] { column_sums<<<24, 256>>>(a, c, 4096, 6144); });
  time_launch("column-sums-1000x2000", [&] { column_sums<<<32, 64>>>(a, c, 1000, 2000); });
  time_launch("running-total-8000x500", [&] { row_running_total<<<63, 128>>>(c, b, 8000, 500); });
  time_launch("add-x-is-column", [&] { matrix_add<false><<<dim3(94, 94), dim3(32, 32)>>>(a, b, c, n); });
  time_launch("add-x-is-row", [&] { matrix_add<true><<<dim3(94, 94), dim3(32, 32)>>>(a, b, c, n); });
  return 0;
}

// Compares ELL, diagonal, COO and CSR storage of one banded double-precision matrix.
#include "timing.h"

const int SIDE = 1100, ROWS = SIDE * SIDE, WIDTH = 9;

__global__ void ell(const int* cols, const double* vals, const double* x, double* y, int rows, int width,
                    int rowStep, int slotStep) {
  const int r = blockDim.x * blockIdx.x + threadIdx.x;
  if (r >= rows) return;
  double acc = 0.0;
  for (int s = 0; s < width; ++s) {
    const int at = r * rowStep + s * slotStep, c = cols[at];
    if (c >= 0) acc += vals[at] * x[c];
  }
  y[r] = acc;
}

__global__ void dia(const int* offsets, const double* vals, const double* x, double* y, int rows, int width) {
  const int r = blockDim.x * blockIdx.x + threadIdx.x;
  if (r >= rows) return;
  double acc = 0.0;
  for (int s = 0; s < width; ++s) {
    const int c = r + offsets[s];
    if (c >= 0 && c < rows) acc += vals[s * rows + r] * x[c];
  }
  y[r] = acc;
}

__global__ void coo(const int* rows, const int* cols, const double* vals, const double* x, double* y, int nnz) {
  const int k = blockDim.x * blockIdx.x + threadIdx.x;
  if (k < nnz) atomicAdd(&y[rows[k]], vals[k] * x[cols[k]]);
}

__global__ void csr(const int* starts, const int* cols, const double* vals, const double* x, double* y, int rows) {
  for (int r = blockDim.x * blockIdx.x + threadIdx.x; r < rows; r += blockDim.x * gridDim.x) {
    double acc = 0.0;
    for (int k = starts[r]; k < starts[r + 1]; ++k) acc += vals[k] * x[cols[k]];
    y[r] = acc;
  }
}

int main() {
  std::vector<int> offsets, byRow(ROWS * WIDTH), bySlot(ROWS * WIDTH), rowOf, colOf, starts{0};
  for (int s = 0; s < WIDTH; ++s) offsets.push_back((s / 3 - 1) * SIDE + s % 3 - 1);
  for (int r = 0; r < ROWS; ++r) {
    for (int s = 0; s < WIDTH; ++s) {
      int c = r + offsets[s];
      if (c < 0 || c >= ROWS) c = -1;
      else rowOf.push_back(r), colOf.push_back(c);
      byRow[r * WIDTH + s] = bySlot[s * ROWS + r] = c;
    }
    starts.push_back(colOf.size());
  }
  Buffer<int> dOffsets(offsets), dByRow(byRow), dBySlot(bySlot), dRows(rowOf), dCols(colOf), dStarts(starts);
  Buffer<double> vals(random_values<double>(ROWS * WIDTH, 64, 0.125)), x(random_values<double>(ROWS, 64)), y(ROWS);
  const int nnz = colOf.size(), grid = (ROWS + 255) / 256;
  time_launch("ell-column-major", [&] { ell<<<grid, 256>>>(dBySlot, vals, x, y, ROWS, WIDTH, 1, ROWS); });
  time_launch("ell-row-major", [&] { ell<<<grid, 256>>>(dByRow, vals, x, y, ROWS, WIDTH, WIDTH, 1); });
  time_launch("ell-blocks-of-16", [&] { ell<<<200000 / 16, 16>>>(dBySlot, vals, x, y, 200000, WIDTH, 1, ROWS); });
  time_launch("diagonals", [&] { dia<<<grid, 256>>>(dOffsets, vals, x, y, ROWS, WIDTH); });
  time_launch("coo", [&] { coo<<<(nnz + 511) / 512, 512>>>(dRows, dCols, vals, x, y, nnz); });
  time_launch("coo-transposed-1.5M", [&] { coo<<<6000, 250>>>(dCols, dRows, vals, x, y, 1500000); });
  time_launch("csr-grid-stride", [&] { csr<<<264, 192>>>(dStarts, dCols, vals, x, y, ROWS); });
  return 0;
}

// Compares double-precision linear algebra: a triad, products, polynomials and tridiagonal solves.
#include "timing.h"

__global__ void triad(double* a, const double* b, const double* c, double s, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + s * c[i];
}

__global__ void dgemm_naive(const double* a, const double* b, double* c, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  double s = 0;
  for (int k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
  c[i * n + j] = s;
}

template <int P>
__global__ void dgemm_tiled(const double* a, const double* b, double* c, int n) {
  __shared__ double sa[16 * P][16], sb[16][16 * P];
  int x = threadIdx.x, y = threadIdx.y, i0 = blockIdx.y * 16 * P + y, j0 = blockIdx.x * 16 * P + x;
  double s[P][P] = {};
  for (int k0 = 0; k0 < n; k0 += 16) {
    for (int p = 0; p < P; p++) {
      sa[y + 16 * p][x] = a[(i0 + 16 * p) * n + k0 + x];
      sb[y][x + 16 * p] = b[(k0 + y) * n + j0 + 16 * p];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++)
      for (int p = 0; p < P; p++)
        for (int q = 0; q < P; q++) s[p][q] += sa[y + 16 * p][k] * sb[k][x + 16 * q];
    __syncthreads();
  }
  for (int p = 0; p < P; p++)
    for (int q = 0; q < P; q++) c[(i0 + 16 * p) * n + j0 + 16 * q] = s[p][q];
}

__global__ void chebyshev(const double* x, double* y, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double twice = 2 * x[i], before = 1, now = x[i];
  for (int k = 1; k < degree; k++) {
    double after = fma(twice, now, -before);
    before = now;
    now = after;
  }
  y[i] = now;
}

// Systems with -1, 4, -1 on their diagonals, stored interleaved.
__global__ void thomas(const double* rhs, double* upper, double* x, int systems, int length) {
  int s = blockIdx.x * blockDim.x + threadIdx.x;
  double c = 0, d = 0;
  for (int k = 0; k < length; k++) {
    double pivot = 4 + c;
    upper[k * systems + s] = c = -1 / pivot;
    x[k * systems + s] = d = (rhs[k * systems + s] + d) / pivot;
  }
  for (int k = length - 2; k >= 0; k--) {
    d = x[k * systems + s] - upper[k * systems + s] * d;
    x[k * systems + s] = d;
  }
}

int main() {
  const int n = 12000000;
  Buffer<double> a(random_values<double>(n, 9973, 1e-4)), b(random_values<double>(n, 997, 1e-3)), c(n);
  dim3 block(16, 16);

  time_launch("triad-12m", [&] { triad<<<n / 256, 256>>>(c, a, b, 3.0, n); });
  time_launch("dgemm-naive-n400", [&] { dgemm_naive<<<dim3(25, 25), block>>>(a, b, c, 400); });
  time_launch("dgemm-tiled-n512", [&] { dgemm_tiled<1><<<dim3(32, 32), block>>>(a, b, c, 512); });
  time_launch("dgemm-4x4-n704", [&] { dgemm_tiled<4><<<dim3(11, 11), block>>>(a, b, c, 704); });
  time_launch("chebyshev-1000", [&] { chebyshev<<<2112, 256>>>(a, c, 1000); });
  time_launch("chebyshev-50000-few", [&] { chebyshev<<<40, 64>>>(a, c, 50000); });
  time_launch("thomas-8192x300", [&] { thomas<<<64, 128>>>(a, b, c, 8192, 300); });
  return 0;
}

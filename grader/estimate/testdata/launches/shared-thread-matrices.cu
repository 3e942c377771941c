// Compares per-thread vectors and matrices that fit in registers, spill under launch bounds, or are indexed at run time.
#include "timing.h"

constexpr int CELLS = 56;

// Each thread relaxes a ring of its own.
__device__ __forceinline__ void relax_ring(const float* in, float* out, int n, int steps) {
  int tid = threadIdx.x + blockDim.x * blockIdx.x;
  if (tid >= n) return;
  float u[CELLS];
#pragma unroll
  for (int c = 0; c < CELLS; c++) u[c] = in[c * n + tid];
  for (int s = 0; s < steps; s++) {
#pragma unroll
    for (int c = 0; c < CELLS; c++)
      u[c] = 0.5f * u[c] + 0.25f * (u[(c + 1) % CELLS] + u[(c + CELLS - 1) % CELLS]);
  }
#pragma unroll
  for (int c = 0; c < CELLS; c++) out[c * n + tid] = u[c];
}

__global__ void __launch_bounds__(128) ring_roomy(const float* in, float* out, int n, int steps) {
  relax_ring(in, out, n, steps);
}

__global__ void __launch_bounds__(256, 8) ring_tight(const float* in, float* out, int n, int steps) {
  relax_ring(in, out, n, steps);
}

// The upper triangle of the sum of x x^T over a thread's samples.
__global__ void __launch_bounds__(512, 2) moments(const float* in, float* out, int n, int samples) {
  constexpr int D = 11;
  int tid = threadIdx.x + blockDim.x * blockIdx.x;
  if (tid >= n) return;
  float sum[D][D] = {};
  for (int s = 0; s < samples; s++) {
    float x[D];
#pragma unroll
    for (int d = 0; d < D; d++) x[d] = in[(s * D + d) * n + tid];
#pragma unroll
    for (int r = 0; r < D; r++)
#pragma unroll
      for (int c = r; c < D; c++) sum[r][c] += x[r] * x[c];
  }
  int slot = 0;
#pragma unroll
  for (int r = 0; r < D; r++)
#pragma unroll
    for (int c = r; c < D; c++) out[slot++ * n + tid] = sum[r][c];
}

__global__ void determinant(const float* in, float* out, int n, int size) {
  int tid = threadIdx.x + blockDim.x * blockIdx.x;
  if (tid >= n) return;
  float m[8][8], det = 1;
  for (int r = 0; r < size; r++)
    for (int c = 0; c < size; c++) m[r][c] = in[(r * size + c) * n + tid];
  for (int k = 0; k < size; k++) {
    int pivot = k;
    for (int r = k + 1; r < size; r++)
      if (fabsf(m[r][k]) > fabsf(m[pivot][k])) pivot = r;
    if (pivot != k) {
      det = -det;
      for (int c = k; c < size; c++) {
        float t = m[k][c];
        m[k][c] = m[pivot][c];
        m[pivot][c] = t;
      }
    }
    det *= m[k][k];
    if (m[k][k] == 0) break;
    for (int r = k + 1; r < size; r++) {
      float f = m[r][k] / m[k][k];
      for (int c = k + 1; c < size; c++) m[r][c] -= f * m[k][c];
    }
  }
  out[tid] = det;
}

// The Thomas algorithm for the matrix with rows (-1, 4, -1).
__global__ void tridiagonal(const float* rhs, float* x, int n, int rows) {
  int tid = threadIdx.x + blockDim.x * blockIdx.x;
  if (tid >= n) return;
  float upper[160], right[160];
  upper[0] = -0.25f;
  right[0] = 0.25f * rhs[tid];
  for (int i = 1; i < rows; i++) {
    float scale = 1.0f / (4.0f + upper[i - 1]);
    upper[i] = -scale;
    right[i] = (rhs[i * n + tid] + right[i - 1]) * scale;
  }
  float next = 0;
  for (int i = rows - 1; i >= 0; i--) x[i * n + tid] = next = right[i] - upper[i] * next;
}

__global__ void matrix_power(const float* in, float* out, int n, int power) {
  int tid = threadIdx.x + blockDim.x * blockIdx.x;
  if (tid >= n) return;
  float a[4][4], p[4][4];
  for (int e = 0; e < 16; e++) p[e / 4][e % 4] = a[e / 4][e % 4] = 0.5f * in[e * n + tid];
  for (int step = 1; step < power; step++) {
    float q[4][4] = {};
    for (int r = 0; r < 4; r++)
      for (int c = 0; c < 4; c++)
        for (int k = 0; k < 4; k++) q[r][c] += p[r][k] * a[k][c];
    for (int e = 0; e < 16; e++) p[e / 4][e % 4] = q[e / 4][e % 4];
  }
  out[tid] = p[0][0] + p[1][1] + p[2][2] + p[3][3];
}

// Each thread reads its own curve at several places.
__global__ void sample_curve(const float* knots, const float* where, float* out, int n, int queries) {
  int tid = threadIdx.x + blockDim.x * blockIdx.x;
  if (tid >= n) return;
  float curve[17], total = 0;
  for (int k = 0; k < 17; k++) curve[k] = knots[k * n + tid];
  for (int q = 0; q < queries; q++) {
    float at = 16 * where[q * n + tid];
    int cell = min((int)at, 15);
    total += curve[cell] + (at - cell) * (curve[cell + 1] - curve[cell]);
  }
  out[tid] = total;
}

int main() {
  const int N = 9000000;
  Buffer<float> in(random_values<float>(N, 1000, 0.001)), out(N);

  time_launch("ring-56-roomy", [&] { ring_roomy<<<547, 128>>>(in, out, 70000, 16); });
  time_launch("ring-56-32-registers", [&] { ring_tight<<<274, 256>>>(in, out, 70000, 16); });
  time_launch("moments-11-64-registers", [&] { moments<<<128, 512>>>(in, out, 65536, 12); });
  time_launch("determinant-7", [&] { determinant<<<391, 128>>>(in, out, 50000, 7); });
  time_launch("thomas-150", [&] { tridiagonal<<<313, 128>>>(in, out, 40000, 150); });
  time_launch("power-14-of-4x4", [&] { matrix_power<<<782, 256>>>(in, out, 200000, 14); });
  time_launch("curve-17-knots", [&] { sample_curve<<<782, 256>>>(in, in.data + 3400000, out, 200000, 24); });
  return 0;
}

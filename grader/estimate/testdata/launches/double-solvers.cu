// Compares numerical methods in doubles: Runge-Kutta, Simpson, Kepler, Thomas, elimination and gradient updates.
#include "timing.h"

__device__ double3 lorenz(double3 p) { return make_double3(10 * (p.y - p.x), p.x * (28 - p.z) - p.y, p.x * p.y - 8.0 / 3 * p.z); }
__device__ double3 along(double3 p, double3 d, double h) { return make_double3(p.x + h * d.x, p.y + h * d.y, p.z + h * d.z); }

__global__ void runge_kutta(const double* start, double* end, int steps, double h) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double3 p = make_double3(start[i], 1, 1);
  for (int s = 0; s < steps; s++) {
    double3 a = lorenz(p), b = lorenz(along(p, a, h / 2)), c = lorenz(along(p, b, h / 2)), d = lorenz(along(p, c, h));
    p = along(along(along(along(p, a, h / 6), b, h / 3), c, h / 3), d, h / 6);
  }
  end[i] = p.x + p.y + p.z;
}

__global__ void simpson(const double* upper, double* area, int panels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double h = upper[i] / panels, sum = 1 + exp(-upper[i] * upper[i]);
  for (int k = 1; k < panels; k++) sum += (k % 2 ? 4 : 2) * exp(-(k * h) * (k * h));
  area[i] = sum * h / 3;
}

__global__ void kepler(const double* mean, const double* shape, double* anomaly) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double m = 6 * mean[i], e = 0.7 * shape[i], x = m;
  for (int k = 0; k < 6; k++) x -= (x - e * sin(x) - m) / (1 - e * cos(x));
  anomaly[i] = x;
}

// A tridiagonal system for each thread, interleaved.
__global__ void thomas(const double* diagonal, const double* right, double* scratch, double* x, int systems, int n) {
  int s = blockIdx.x * blockDim.x + threadIdx.x;
  if (s >= systems) return;
  double c = 0, d = 0;
  for (int k = 0; k < n; k++) {
    int i = k * systems + s;
    double pivot = 3 + diagonal[i] + c;
    scratch[i] = c = -1 / pivot;
    x[i] = d = (right[i] + d) / pivot;
  }
  for (int k = n - 2; k >= 0; k--) x[k * systems + s] = d = x[k * systems + s] - scratch[k * systems + s] * d;
}

__global__ void eliminate(const double* in, double* out, int n, int pivot) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r > pivot && r < n && c >= pivot && c < n)
    out[r * n + c] = in[r * n + c] - in[r * n + pivot] / (1 + in[pivot * n + pivot]) * in[pivot * n + c];
}

__global__ void gradient_update(double* x, double* r, const double* p, const double* ap, double alpha, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    x[i] += alpha * p[i];
    r[i] -= alpha * ap[i];
  }
}

int main() {
  const int n = 6000000;
  Buffer<double> a(random_values<double>(n, 100000, 1e-5)), b(random_values<double>(n, 100000, 1e-5)), u(n), v(n);
  time_launch("lorenz-64k", [&] { runge_kutta<<<256, 256>>>(a, u, 200, 0.005); });
  time_launch("lorenz-2k-long", [&] { runge_kutta<<<32, 64>>>(a, u, 3000, 0.005); });
  time_launch("simpson", [&] { simpson<<<1000, 128>>>(a, u, 80); });
  time_launch("kepler", [&] { kepler<<<2400, 256>>>(a, b, u); });
  time_launch("thomas-20000x200", [&] { thomas<<<157, 128>>>(a, b, u, v, 20000, 200); });
  time_launch("eliminate-1300", [&] { eliminate<<<dim3(41, 163), dim3(32, 8)>>>(a, u, 1300, 20); });
  time_launch("gradient-update-6m", [&] { gradient_update<<<(n + 255) / 256, 256>>>(u, v, a, b, 0.01, n); });
  return 0;
}

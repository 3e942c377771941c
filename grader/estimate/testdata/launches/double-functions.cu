// Compares double-precision division and library functions, and float code with and without double literals.
#include "timing.h"

struct ArcTangentSlope {
  __device__ double operator()(double x) const { return 4.0 / (1.0 + x * x); }
};
struct Bell {
  __device__ double operator()(double x) const { return exp(-x * x); }
};
struct Wave {
  __device__ double operator()(double x) const { return sin(40 * x) * log(2 + x); }
};

template <class F>
__global__ void integrate(F f, int slices, double* partial) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  const double h = 1.0 / slices;
  double area = 0;
  for (int k = id; k < slices; k += gridDim.x * blockDim.x) area += f((k + 0.5) * h);
  partial[id] = area * h;
}

template <class Literal>
__global__ void logistic(const float* start, float* end, int steps) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  float x = start[id];
  for (int s = 0; s < steps; ++s) x = Literal(3.7) * x * (Literal(1.0) - x);
  end[id] = x;
}

__global__ void haversine(const double2* places, double2 home, double* km, int n) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= n) return;
  const double2 p = places[id];
  const double a = sin((p.x - home.x) / 2), b = sin((p.y - home.y) / 2);
  km[id] = 12742 * asin(sqrt(a * a + cos(p.x) * cos(home.x) * b * b));
}

__global__ void kepler(const double* mean, double* eccentric, double e) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  double m = mean[id], x = m, change = 1;
  for (int k = 0; k < 30 && fabs(change) > 1e-12; ++k) {
    double s, c;
    sincos(x, &s, &c);
    change = (x - e * s - m) / (1 - e * c);
    x -= change;
  }
  eccentric[id] = x;
}

int main() {
  const int n = 1500000;
  Buffer<double> angles(random_values<double>(2 * n, 150000, 1e-5)), out(n);
  Buffer<float> seeds(random_values<float>(1 << 19, 1000, 0.001)), ends(1 << 19);

  time_launch("integrate-divide", [&] { integrate<<<1056, 256>>>(ArcTangentSlope{}, 30000000, out.data); });
  time_launch("integrate-exp", [&] { integrate<<<528, 256>>>(Bell{}, 12000000, out.data); });
  time_launch("integrate-sin-log-30-blocks", [&] { integrate<<<30, 128>>>(Wave{}, 3000000, out.data); });
  time_launch("logistic-float-literals", [&] { logistic<float><<<2048, 256>>>(seeds, ends, 400); });
  time_launch("logistic-double-literals", [&] { logistic<double><<<2048, 256>>>(seeds, ends, 200); });
  time_launch("haversine", [&] { haversine<<<(n + 255) / 256, 256>>>((double2*)angles.data, make_double2(0.9, 0.1), out, n); });
  time_launch("kepler", [&] { kepler<<<6000, 128>>>(angles, out, 0.6); });
  return 0;
}

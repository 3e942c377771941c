// Compares branches and switches taken by lane, by warp, and by sorted or shuffled data.
#include "timing.h"

__global__ void twoPaths(const float* in, float* out, int shift, int rounds) {
  const int tid = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[tid];
  if ((tid >> shift) & 1) {
    for (int r = 0; r < rounds; ++r) v = v * 0.97f + 0.2f;
  } else {
    for (int r = 0; r < rounds; ++r) v = v * v * 0.25f + 0.1f;
  }
  out[tid] = v;
}

__global__ void byKind(const int* kinds, const float* in, float* out, int n) {
  const int tid = blockIdx.x * blockDim.x + threadIdx.x;
  if (tid >= n) return;
  const float v = in[tid];
  float result;
  switch (kinds[tid]) {
    case 0: result = sinf(v); break;
    case 1: result = logf(v + 1.0f); break;
    case 2: result = powf(v, 2.2f); break;
    case 3: result = tanhf(v); break;
    case 4: result = sqrtf(v) / (1.0f + v); break;
    case 5: result = erff(v); break;
    case 6: result = atan2f(v, 0.5f); break;
    default: result = v;
  }
  out[tid] = result;
}

__global__ void relax(const int* trips, const float* in, float* out, int n) {
  const int tid = blockIdx.x * blockDim.x + threadIdx.x;
  if (tid >= n) return;
  float v = in[tid];
  for (int r = trips[tid]; r > 0; --r) v = 0.5f * (v + __cosf(v));
  out[tid] = v;
}

__global__ void cubeRoot(const float* in, double* out, int n) {
  const int tid = blockIdx.x * blockDim.x + threadIdx.x;
  if (tid >= n) return;
  const double target = 1.0 + 1000.0 * in[tid] * in[tid];
  double x = target;
  for (int r = 0; r < 100 && fabs(x * x * x - target) > 1e-9; ++r) x -= (x * x * x - target) / (3 * x * x);
  out[tid] = x;
}

int main() {
  const int n = 3 << 20, few = 250000;
  std::vector<int> grouped(n), trips(few);
  for (int i = 0; i < n; ++i) grouped[i] = i / (n / 8);
  for (int& t : trips) t = next_random() % 40 ? 5 + next_random() % 20 : 900;
  Buffer<int> mixedKinds(random_values<int>(n, 8)), groupedKinds(grouped), mixedTrips(trips);
  std::sort(trips.begin(), trips.end());
  Buffer<int> sortedTrips(trips);
  Buffer<float> in(random_values<float>(n, 1000, 0.001)), out(n);
  Buffer<double> roots(2 * few);
  time_launch("odd-even-lanes", [&] { twoPaths<<<2048, 256>>>(in, out, 0, 400); });
  time_launch("odd-even-warps", [&] { twoPaths<<<2048, 256>>>(in, out, 5, 400); });
  time_launch("switch-shuffled", [&] { byKind<<<n / 256, 256>>>(mixedKinds, in, out, n); });
  time_launch("switch-sorted", [&] { byKind<<<n / 256, 256>>>(groupedKinds, in, out, n); });
  time_launch("long-tail-shuffled", [&] { relax<<<(few + 127) / 128, 128>>>(mixedTrips, in, out, few); });
  time_launch("long-tail-sorted", [&] { relax<<<(few + 127) / 128, 128>>>(sortedTrips, in, out, few); });
  time_launch("newton-double", [&] { cubeRoot<<<(2 * few + 159) / 160, 160>>>(in, roots, 2 * few); });
  return 0;
}

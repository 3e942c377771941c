// Compares option pricers and Monte Carlo loops: closed form, simulated paths, a binomial tree and pi.
#include "timing.h"

__device__ float uniform(unsigned& s) {
  s ^= s << 13;
  s ^= s >> 17;
  s ^= s << 5;
  return ((s >> 9) + 0.5f) * (1.0f / 8388608);
}

template <typename F>
__global__ void black_scholes(const F* spot, const F* years, F* call, F* put, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const F rate = 0.03, vol = 0.25, strike = 100, root_half = 0.7071067811865476;
  F s = 50 + 100 * spot[i], t = F(0.1) + years[i];
  F d1 = (log(s / strike) + (rate + vol * vol / 2) * t) / (vol * sqrt(t)), d2 = d1 - vol * sqrt(t);
  F discounted = strike * exp(-rate * t);
  F c = (s * erfc(-d1 * root_half) - discounted * erfc(-d2 * root_half)) / 2;
  call[i] = c;
  put[i] = c - s + discounted;
}

template <bool FAST>
__global__ void asian(float* payoff, int days) {
  unsigned path = blockIdx.x * blockDim.x + threadIdx.x, seed = (path + 1) * 2654435761u;
  float s = 100, total = 0;
  for (int d = 0; d < days; d++) {
    float u = uniform(seed), angle = 6.2831853f * uniform(seed);
    if (FAST) s *= __expf(1e-4f + 0.015f * sqrtf(fabsf(2 * __logf(u))) * __cosf(angle));
    else s *= expf(1e-4f + 0.015f * sqrtf(-2 * logf(u)) * cosf(angle));
    total += s;
  }
  payoff[path] = fmaxf(total / days - 100, 0);
}

__global__ void barrier_from_noise(const float* noise, float* payoff, int paths, int days) {
  int path = blockIdx.x * blockDim.x + threadIdx.x;
  if (path >= paths) return;
  float s = 100;
  for (int d = 0; d < days && s > 85; d++) s += s * 0.05f * (noise[d * paths + path] - 0.5f);
  payoff[path] = s > 85 ? fmaxf(s - 100, 0) : 0;
}

__global__ void binomial(const float* spot, float* price) {
  __shared__ float value[2][512];
  int j = threadIdx.x, steps = blockDim.x - 1, now = 0;
  value[0][j] = fmaxf((50 + 100 * spot[blockIdx.x]) * powf(1.011f, 2 * j - steps) - 100, 0);
  for (int level = steps; level > 0; level--, now ^= 1) {
    __syncthreads();
    if (j < level) value[now ^ 1][j] = 0.5003f * value[now][j + 1] + 0.4996f * value[now][j];
  }
  if (j == 0) price[blockIdx.x] = value[now][0];
}

__global__ void darts(unsigned long long* inside, int throws) {
  unsigned seed = (blockIdx.x * blockDim.x + threadIdx.x + 1) * 2654435761u, hits = 0;
  for (int k = 0; k < throws; k++) {
    float x = uniform(seed), y = uniform(seed);
    hits += x * x + y * y <= 1.0;
  }
  atomicAdd(inside, (unsigned long long)hits);
}

int main() {
  const int n = 4000000, nd = 1000000;
  Buffer<float> noise(random_values<float>(5 * n, 10000, 1e-4)), call(n), put(n);
  Buffer<double> inputs(random_values<double>(2 * nd, 10000, 1e-4)), call64(nd), put64(nd);
  Buffer<unsigned long long> inside(1);
  time_launch("black-scholes", [&] { black_scholes<float><<<n / 128, 128>>>(noise, noise + n, call, put, n); });
  time_launch("black-scholes-double", [&] { black_scholes<double><<<3907, 256>>>(inputs, inputs + nd, call64, put64, nd); });
  time_launch("asian", [&] { asian<false><<<400, 256>>>(call, 64); });
  time_launch("asian-intrinsics", [&] { asian<true><<<400, 256>>>(call, 64); });
  time_launch("barrier-stored-noise", [&] { barrier_from_noise<<<196, 512>>>(noise, call, 100000, 200); });
  time_launch("binomial-tree", [&] { binomial<<<200, 501>>>(noise, call); });
  time_launch("pi", [&] { darts<<<512, 128>>>(inside, 400); });
  time_launch("pi-ten-warps", [&] { darts<<<10, 32>>>(inside, 50000); });
  return 0;
}

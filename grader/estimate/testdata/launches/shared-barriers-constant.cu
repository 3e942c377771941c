// Compares a barrier-bound diffusion loop by block size, and constant tables read uniformly or by lane.
#include "timing.h"

__constant__ float coefficients[8192];

__global__ void diffuse(const float* in, float* out, int steps) {
  extern __shared__ float ring[];
  const int t = threadIdx.x, n = blockDim.x;
  const int left = (t + n - 1) % n, right = (t + 1) % n;
  float u = in[blockIdx.x * n + t];
  for (int s = 0; s < steps; ++s) {
    ring[t] = u;
    __syncthreads();
    u += 0.25f * (ring[left] - 2 * u + ring[right]);
    __syncthreads();
  }
  out[blockIdx.x * n + t] = u;
}

__global__ void horner(const float* in, float* out, int degree, int families) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int first = i % families * degree;
  const float x = in[i];
  float y = 0;
  for (int k = 0; k < degree; ++k) y = y * x + coefficients[first + k];
  out[i] = y;
}

template <bool Constant>
__global__ void tone_curve(const float* in, float* out, const float* __restrict__ table, int entries) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float position = in[i] * (entries - 1);
  const int k = static_cast<int>(position);
  const float a = Constant ? coefficients[k] : table[k];
  const float b = Constant ? coefficients[k + 1] : table[k + 1];
  out[i] = a + (position - k) * (b - a);
}

int main() {
  const int n = 1 << 22;
  const auto host = random_values<float>(8192, 1000, 0.001);
  check(cudaMemcpyToSymbol(coefficients, host.data(), sizeof coefficients));
  Buffer<float> in(random_values<float>(n, 10000, 0.0001)), out(n), table(host);
  time_launch("barriers-1024", [&] { diffuse<<<132, 1024, 4096>>>(in, out, 400); });
  time_launch("barriers-48", [&] { diffuse<<<2000, 48, 192>>>(in, out, 300); });
  time_launch("barriers-one-block", [&] { diffuse<<<1, 256, 1024>>>(in, out, 20000); });
  time_launch("barriers-48KB-a-block", [&] { diffuse<<<1600, 64, 48 * 1024>>>(in, out, 300); });
  time_launch("constant-uniform", [&] { horner<<<4096, 256>>>(in, out, 128, 1); });
  time_launch("constant-8-ways", [&] { horner<<<4096, 256>>>(in, out, 48, 8); });
  time_launch("constant-random", [&] { tone_curve<true><<<n / 512, 256>>>(in, out, table, 4096); });
  time_launch("global-random", [&] { tone_curve<false><<<n / 256, 256>>>(in, out, table, 4096); });
  return 0;
}

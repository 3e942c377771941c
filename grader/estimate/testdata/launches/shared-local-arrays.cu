// Compares per-thread arrays in registers, local memory and shared memory, and spills under launch bounds.
#include "timing.h"

template <int BINS>
__global__ void modeLocal(const int* data, int* out, int count) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
  int seen[BINS] = {};
  for (int k = 0; k < count; k++) seen[data[k * threads + t] & (BINS - 1)]++;
  int most = 0;
  for (int b = 0; b < BINS; b++) most = max(most, seen[b]);
  out[t] = most;
}

__global__ void modeRegisters(const int* data, int* out, int count) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
  int seen[16] = {};
  for (int k = 0; k < count; k++) {
    int v = data[k * threads + t] & 15;
#pragma unroll
    for (int b = 0; b < 16; b++) seen[b] += v == b;
  }
  int most = 0;
#pragma unroll
  for (int b = 0; b < 16; b++) most = max(most, seen[b]);
  out[t] = most;
}

__global__ void modeShared(const int* data, int* out, int count) {
  __shared__ int seen[16][128];
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
  for (int b = 0; b < 16; b++) seen[b][threadIdx.x] = 0;
  for (int k = 0; k < count; k++) seen[data[k * threads + t] & 15][threadIdx.x]++;
  int most = 0;
  for (int b = 0; b < 16; b++) most = max(most, seen[b][threadIdx.x]);
  out[t] = most;
}

template <int MIN_BLOCKS, int UNROLL>
__global__ void __launch_bounds__(256, MIN_BLOCKS) chain(const int* data, float* out, int steps) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
  float u[64];
#pragma unroll UNROLL
  for (int k = 0; k < 64; k++) u[k] = data[k * threads + t];
  for (int s = 0; s < steps; s++) {
#pragma unroll UNROLL
    for (int k = 0; k < 64; k++) u[k] = 0.6f * u[k] + 0.4f * u[(k + 9) % 64];
  }
  float energy = 0;
#pragma unroll UNROLL
  for (int k = 0; k < 64; k++) energy += u[k] * u[k];
  out[t] = energy;
}

int main() {
  const int threads = 1056 * 128, count = 64;
  Buffer<int> data(random_values<int>(threads * count, 1024)), modes(threads);
  Buffer<float> energies(threads);
  time_launch("local-16", [&] { modeLocal<16><<<1056, 128>>>(data, modes, count); });
  time_launch("local-256", [&] { modeLocal<256><<<400, 128>>>(data, modes, count); });
  time_launch("registers-16", [&] { modeRegisters<<<1056, 128>>>(data, modes, count); });
  time_launch("shared-16", [&] { modeShared<<<1056, 128>>>(data, modes, count); });
  time_launch("chain-registers", [&] { chain<1, 64><<<264, 256>>>(data, energies, 80); });
  time_launch("chain-spilled", [&] { chain<8, 64><<<264, 256>>>(data, energies, 20); });
  time_launch("chain-not-unrolled", [&] { chain<1, 1><<<264, 256>>>(data, energies, 4); });
  return 0;
}

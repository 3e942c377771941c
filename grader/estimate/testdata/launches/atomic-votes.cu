// Compares atomics that collect votes: letters, joint histograms, Hough lines, depth buffers and deposits of mass.
#include "timing.h"

__global__ void letters_global(const char* text, int n, unsigned* bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && text[i] >= 'a' && text[i] <= 'z') atomicAdd(&bins[text[i] - 'a'], 1);
}

__global__ void letters_private(const char* text, int n, unsigned* bins) {
  __shared__ unsigned mine[26];
  if (threadIdx.x < 26) mine[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int letter = text[i] - 'a';
    if (letter >= 0 && letter < 26) atomicAdd(&mine[letter], 1);
  }
  __syncthreads();
  if (threadIdx.x < 26) atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

__global__ void joint_histogram(const float* x, const float* y, int n, unsigned* bins, int side) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(bins + (int)(y[i] * side) * side + (int)(x[i] * side), 1);
}

__global__ void hough(const float* x, const float* y, int n, unsigned* votes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int degrees = 0; degrees < 180; degrees++) {
    float angle = degrees * 0.0174533f;
    int distance = (int)(500 * (x[i] * __cosf(angle) + y[i] * __sinf(angle))) + 750;
    atomicAdd(&votes[degrees * 1500 + distance], 1);
  }
}

__global__ void nearest_point(const float* x, const float* y, int n, unsigned* depth) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicMax(&depth[(int)(y[i] * 4000) * 6000 + (int)(x[i] * 6000)], (unsigned)i);
}

__global__ void deposit(const float* x, const float* y, int n, float* mass, int side) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float u = x[i] * (side - 1), v = y[i] * (side - 1);
  int cu = u, cv = v;
  u -= cu;
  v -= cv;
  float* cell = mass + cv * side + cu;
  atomicAdd(cell, (1 - u) * (1 - v));
  atomicAdd(cell + 1, u * (1 - v));
  atomicAdd(cell + side, (1 - u) * v);
  atomicAdd(cell + side + 1, u * v);
}

__global__ void weighted_bins(const float* x, const float* weight, int n, float* sums) {
  __shared__ float mine[100];
  for (int b = threadIdx.x; b < 100; b += blockDim.x) mine[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&mine[(int)(x[i] * 100)], weight[i]);
  __syncthreads();
  for (int b = threadIdx.x; b < 100; b += blockDim.x) atomicAdd(&sums[b], mine[b]);
}

int main() {
  const int length = 16000000, n = 4000000;
  const char sample[] = "it was the best of times, it was the worst of times, a quick brown fox jumps over the lazy dog";
  std::vector<char> host(length);
  for (char& c : host) c = sample[next_random() % (sizeof sample - 1)];
  Buffer<char> text(host);
  Buffer<float> x(random_values<float>(n, 50000, 2e-5)), y(random_values<float>(n, 50000, 2e-5)), mass(512 * 512);
  Buffer<unsigned> bins(180 * 1500), depth(6000 * 4000);
  time_launch("letters-global-1m", [&] { letters_global<<<3907, 256>>>(text, 1000000, bins); });
  time_launch("letters-private-16m", [&] { letters_private<<<800, 256>>>(text, length, bins); });
  time_launch("joint-48x48", [&] { joint_histogram<<<5860, 512>>>(x, y, 3000000, bins, 48); });
  time_launch("hough-30k", [&] { hough<<<235, 128>>>(x, y, 30000, bins); });
  time_launch("depth-buffer-96mb", [&] { nearest_point<<<15625, 256>>>(x, y, n, depth); });
  time_launch("deposit-512", [&] { deposit<<<5860, 256>>>(x, y, 1500000, mass, 512); }, [&] { mass.clear(); });
  time_launch("weighted-shared", [&] { weighted_bins<<<396, 256>>>(x, y, n, mass); }, [&] { mass.clear(); });
  return 0;
}

// Compares the launches of first programs: one thread, one block, one thread a block, and blocks of odd sizes.
#include "timing.h"

__global__ void add(const float* a, const float* b, float* c, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) c[i] = a[i] + b[i];
}

__global__ void blend(const float* a, const float* b, float* c, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) c[y * width + x] = 0.3f * a[y * width + x] + 0.7f * b[y * width + x];
}

__global__ void logistic(const float* start, float* end, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = start[i];
  for (int s = 0; s < steps; s++) x = 3.7f * x * (1 - x);
  end[i] = x;
}

__global__ void nearest(const float* xs, const float* ys, int* best, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, who = -1;
  if (i >= n) return;
  float least = 1e30f;
  for (int j = 0; j < n; j++) {
    float dx = xs[j] - xs[i], dy = ys[j] - ys[i], d = dx * dx + dy * dy;
    if (j != i && d < least) least = d, who = j;
  }
  best[i] = who;
}

int main() {
  const int n = 9000000;
  Buffer<float> a(random_values<float>(n, 1000, 0.001)), b(random_values<float>(n, 1000, 0.001)), c(n);
  Buffer<int> best(5000);
  time_launch("one-thread-8k", [&] { add<<<1, 1>>>(a, b, c, 8000); });
  time_launch("one-block-of-500", [&] { add<<<1, 500>>>(a, b, c, 1000000); });
  time_launch("blocks-of-one-thread", [&] { add<<<150000, 1>>>(a, b, c, 150000); });
  time_launch("blocks-of-333", [&] { add<<<(n + 332) / 333, 333>>>(a, b, c, n); });
  time_launch("blocks-of-10x10", [&] { blend<<<dim3(160, 120), dim3(10, 10)>>>(a, b, c, 1600, 1200); });
  time_launch("logistic-140-blocks-of-700", [&] { logistic<<<140, 700>>>(a, c, 2500); });
  time_launch("nearest-100-blocks-of-50", [&] { nearest<<<100, 50>>>(a, b, best, 5000); });
  return 0;
}

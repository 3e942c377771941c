// Compares grids that leave the GPU partly idle: one thread, one block, a few, and just over a wave.
#include "timing.h"

__global__ void add(int n, const float *x, float *y)
{
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = blockDim.x * gridDim.x;
  for (int i = index; i < n; i += stride)
    y[i] = x[i] + y[i];
}

__global__ void oscillate(const float *start, float *end, int steps)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float position = start[i], velocity = 0.0f;
  for (int s = 0; s < steps; s++) {
    float force = position * (1.0f - position * position);
    velocity += 0.01f * force;
    position += 0.01f * velocity;
  }
  end[i] = position;
}

int main()
{
  const int N = 1 << 23;
  Buffer<float> x(random_values<float>(N, 150, 0.01));
  Buffer<float> y(N);

  time_launch("add-1x1-n20000", [&] { add<<<1, 1>>>(20000, x, y); });
  time_launch("add-1x256-n1m", [&] { add<<<1, 256>>>(1 << 20, x, y); });
  time_launch("add-1x1024-n300000", [&] { add<<<1, 1024>>>(300000, x, y); });
  time_launch("add-8x1024-n8m", [&] { add<<<8, 1024>>>(N, x, y); });

  time_launch("oscillate-1x32", [&] { oscillate<<<1, 32>>>(x, y, 200000); });
  time_launch("oscillate-3x1024", [&] { oscillate<<<3, 1024>>>(x, y, 20000); });
  time_launch("oscillate-132x1024", [&] { oscillate<<<132, 1024>>>(x, y, 1000); });
  time_launch("oscillate-140x1024", [&] { oscillate<<<140, 1024>>>(x, y, 1000); });
  return 0;
}

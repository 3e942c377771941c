// Compares 2-D five-point heat steps: block shapes, a shared tile, marching down rows, and fused steps.
#include "timing.h"

__global__ void step(const float* u, float* next, int nx, int ny, float r) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= nx - 1 || y >= ny - 1) return;
  int p = y * nx + x;
  next[p] = u[p] + r * (u[p - 1] + u[p + 1] + u[p - nx] + u[p + nx] - 4 * u[p]);
}

__global__ void step_marching(const float* __restrict__ u, float* __restrict__ next, int nx, int ny, float r) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < 1 || x >= nx - 1) return;
  int y0 = 1 + blockIdx.y * 32, y1 = min(y0 + 32, ny - 1);
  float north = u[(y0 - 1) * nx + x], here = u[y0 * nx + x];
  for (int y = y0; y < y1; y++) {
    int p = y * nx + x;
    float south = u[p + nx];
    next[p] = here + r * (u[p - 1] + u[p + 1] + north + south - 4 * here);
    north = here;
    here = south;
  }
}

// The tile's valid part shrinks by one cell on each side in each step.
template <int Steps>
__global__ void steps_in_tile(const float* u, float* next, int nx, int ny, float r) {
  __shared__ float t[2][32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * (32 - 2 * Steps) + tx - Steps, y = blockIdx.y * (32 - 2 * Steps) + ty - Steps;
  bool in_grid = x >= 0 && y >= 0 && x < nx && y < ny;
  bool moves = x > 0 && y > 0 && x < nx - 1 && y < ny - 1 && tx > 0 && ty > 0 && tx < 31 && ty < 31;
  float v = in_grid ? u[y * nx + x] : 0;
  for (int s = 0; s < Steps; s++) {
    auto& now = t[s & 1];
    now[ty][tx] = v;
    __syncthreads();
    if (moves) v += r * (now[ty][tx - 1] + now[ty][tx + 1] + now[ty - 1][tx] + now[ty + 1][tx] - 4 * v);
  }
  if (in_grid && tx >= Steps && ty >= Steps && tx < 32 - Steps && ty < 32 - Steps) next[y * nx + x] = v;
}

static dim3 cover(int n, int w, int h) { return dim3((n + w - 1) / w, (n + h - 1) / h); }

int main() {
  Buffer<float> u(random_values<float>(5000 * 5000, 400, 0.25)), v(5000 * 5000);

  time_launch("32x8-n4096", [&] { step<<<cover(4096, 32, 8), dim3(32, 8)>>>(u, v, 4096, 4096, 0.2f); });
  time_launch("16x16-n2002", [&] { step<<<cover(2002, 16, 16), dim3(16, 16)>>>(u, v, 2002, 2002, 0.2f); });
  time_launch("4x64-n2002", [&] { step<<<cover(2002, 4, 64), dim3(4, 64)>>>(u, v, 2002, 2002, 0.2f); });
  time_launch("1x128-n1500", [&] { step<<<cover(1500, 1, 128), dim3(1, 128)>>>(u, v, 1500, 1500, 0.2f); });
  time_launch("marching-n5000", [&] { step_marching<<<cover(5000, 128, 32), 128>>>(u, v, 5000, 5000, 0.2f); });
  time_launch("tile-n3000", [&] { steps_in_tile<1><<<cover(3000, 30, 30), dim3(32, 32)>>>(u, v, 3000, 3000, 0.2f); });
  time_launch("tile-4-steps-n1800", [&] { steps_in_tile<4><<<cover(1800, 24, 24), dim3(32, 32)>>>(u, v, 1800, 1800, 0.2f); });
  return 0;
}

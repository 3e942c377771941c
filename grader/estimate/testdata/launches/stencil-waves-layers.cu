// Compares wave steps from global and shared memory, red-black sweeps, erosion and convolution layers.
#include "timing.h"

__global__ void wave(const float* before, const float* now, float* next, int nx, int ny) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 2 || y < 2 || x >= nx - 2 || y >= ny - 2) return;
  int i = y * nx + x;
  float curve = -5.0f * now[i] + 1.3333f * (now[i - 1] + now[i + 1] + now[i - nx] + now[i + nx]) -
                0.08333f * (now[i - 2] + now[i + 2] + now[i - 2 * nx] + now[i + 2 * nx]);
  next[i] = 2 * now[i] - before[i] + 0.1f * curve;
}

// Blocks of 32 by 16 load a tile, and its inner 28 by 12 threads compute.
__global__ void wave_tiled(const float* before, const float* now, float* next, int nx, int ny) {
  __shared__ float t[16][32];
  int c = threadIdx.x, r = threadIdx.y, x = blockIdx.x * 28 + c, y = blockIdx.y * 12 + r, i = y * nx + x;
  t[r][c] = x < nx && y < ny ? now[i] : 0;
  __syncthreads();
  if (c < 2 || c >= 30 || r < 2 || r >= 14 || x >= nx - 2 || y >= ny - 2) return;
  float curve = -5.0f * t[r][c] + 1.3333f * (t[r][c - 1] + t[r][c + 1] + t[r - 1][c] + t[r + 1][c]) -
                0.08333f * (t[r][c - 2] + t[r][c + 2] + t[r - 2][c] + t[r + 2][c]);
  next[i] = 2 * t[r][c] - before[i] + 0.1f * curve;
}

__global__ void red_black(float* u, int nx, int ny, int colour) {
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int x = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + ((y + colour) & 1), i = y * nx + x;
  if (x > 0 && y > 0 && x < nx - 1 && y < ny - 1) u[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - nx] + u[i + nx]);
}

__global__ void erode(const unsigned char* in, unsigned char* out, int w, int h, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  int least = 255;
  for (int v = max(y - radius, 0); v <= min(y + radius, h - 1); v++)
    for (int u = max(x - radius, 0); u <= min(x + radius, w - 1); u++) least = min(least, in[v * w + u]);
  out[y * w + x] = least;
}

// A grid layer for each output map; no padding.
template <int K>
__global__ void conv_layer(const float* in, const float* weights, float* out, int channels, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, map = blockIdx.z;
  int size = side - K + 1;
  if (x >= size || y >= size) return;
  float sum = 0;
  for (int c = 0; c < channels; c++)
    for (int p = 0; p < K; p++)
      for (int q = 0; q < K; q++)
        sum += in[(c * side + y + p) * side + x + q] * weights[((map * channels + c) * K + p) * K + q];
  out[(map * size + y) * size + x] = fmaxf(sum, 0);
}

int main() {
  const int nx = 3600, ny = 2400;
  std::vector<float> host = random_values<float>(nx * ny, 1000, 0.001);
  Buffer<float> before(host), now(host), next(nx * ny), plate(random_values<float>(4400 * 4400, 100));
  Buffer<unsigned char> grey(random_values<unsigned char>(1280 * 720, 256)), eroded(1280 * 720);
  time_launch("wave-3600x2400", [&] { wave<<<dim3(57, 600), dim3(64, 4)>>>(before, now, next, nx, ny); });
  time_launch("wave-1400x1400", [&] { wave<<<dim3(88, 88), dim3(16, 16)>>>(before, now, next, 1400, 1400); });
  time_launch("wave-tiled", [&] { wave_tiled<<<dim3(129, 200), dim3(32, 16)>>>(before, now, next, nx, ny); });
  time_launch("red-black-4400", [&] { red_black<<<dim3(69, 550), dim3(32, 8)>>>(plate, 4400, 4400, 0); });
  time_launch("erode-9x9", [&] { erode<<<dim3(80, 45), dim3(16, 16)>>>(grey, eroded, 1280, 720, 4); });
  time_launch("layer-3x3-64-to-64", [&] { conv_layer<3><<<dim3(4, 4, 64), dim3(16, 16)>>>(now, before, next, 64, 58); });
  time_launch("layer-7x7-3-to-16", [&] { conv_layer<7><<<dim3(7, 28, 16), dim3(32, 8)>>>(now, before, next, 3, 230); });
  return 0;
}

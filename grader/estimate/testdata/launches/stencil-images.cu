// Compares image stencils: unsharp masks, demosaicing, block matching, pooling, and blurs along rows and columns.
#include "timing.h"

__device__ int clampTo(int v, int size) { return min(max(v, 0), size - 1); }

__global__ void sharpenRgb(const unsigned char* in, unsigned char* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  for (int c = 0; c < 3; c++) {
    int around = 0;
    for (int dy = -1; dy <= 1; dy++)
      for (int dx = -1; dx <= 1; dx++) around += in[3 * (clampTo(y + dy, h) * w + clampTo(x + dx, w)) + c];
    out[3 * (y * w + x) + c] = clampTo(2 * in[3 * (y * w + x) + c] - around / 9, 256);
  }
}

__global__ void demosaic(const unsigned char* raw, uchar4* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
  const unsigned char* p = raw + y * w + x;
  int across = (p[-1] + p[1]) / 2, down = (p[-w] + p[w]) / 2;
  if ((x + y) % 2) {
    out[y * w + x] = y % 2 ? make_uchar4(down, *p, across, 255) : make_uchar4(across, *p, down, 255);
  } else {
    int corners = (p[-w - 1] + p[-w + 1] + p[w - 1] + p[w + 1]) / 4, green = (across + down) / 2;
    out[y * w + x] = y % 2 ? make_uchar4(corners, green, *p, 255) : make_uchar4(*p, green, corners, 255);
  }
}

__global__ void disparity(const float* left, const float* right, float* out, int w, int h, int range) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, best = 0;
  if (x < range + 2 || y < 2 || x >= w - 2 || y >= h - 2) return;
  float least = 1e30f;
  for (int d = 0; d < range; d++) {
    float cost = 0;
    for (int dy = -2; dy <= 2; dy++)
      for (int dx = -2; dx <= 2; dx++) cost += fabsf(left[(y + dy) * w + x + dx] - right[(y + dy) * w + x + dx - d]);
    if (cost < least) least = cost, best = d;
  }
  out[y * w + x] = best;
}

// Windows of 3 by 3 at every other pixel, and a grid layer for each map.
__global__ void maxPool(const float* in, float* out, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, size = (side - 1) / 2;
  if (x >= size || y >= size) return;
  float most = -1e30f;
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) most = fmaxf(most, in[(blockIdx.z * side + 2 * y + i) * side + 2 * x + j]);
  out[(blockIdx.z * size + y) * size + x] = most;
}

__global__ void blurRows(const float* in, float* out, int w, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x >= w) return;
  float sum = 0;
  for (int d = -radius; d <= radius; d++) sum += in[y * w + clampTo(x + d, w)];
  out[y * w + x] = sum / (2 * radius + 1);
}

// A window of 15 slides down a strip of rows.
__global__ void blurColumnsSliding(const float* __restrict__ in, float* __restrict__ out, int w, int h, int strip) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, top = blockIdx.y * strip;
  if (x >= w) return;
  float sum = 0;
  for (int d = -7; d <= 7; d++) sum += in[clampTo(top + d, h) * w + x];
  for (int y = top; y < min(top + strip, h); y++) {
    out[y * w + x] = sum * (1.0f / 15);
    sum += in[clampTo(y + 8, h) * w + x] - in[clampTo(y - 7, h) * w + x];
  }
}

int main() {
  Buffer<unsigned char> bytes(random_values<unsigned char>(1920 * 1080 * 3, 256)), sharp(1920 * 1080 * 3);
  Buffer<uchar4> colour(2560 * 1920);
  Buffer<float> image(random_values<float>(4000 * 3500, 256)), out(4000 * 3500);
  time_launch("sharpen-rgb", [&] { sharpenRgb<<<dim3(120, 68), dim3(16, 16)>>>(bytes, sharp, 1920, 1080); });
  time_launch("demosaic", [&] { demosaic<<<dim3(80, 240), dim3(32, 8)>>>(bytes, colour, 2560, 1920); });
  time_launch("disparity", [&] { disparity<<<dim3(20, 60), dim3(32, 8)>>>(image, image + 640 * 480, out, 640, 480, 24); });
  time_launch("max-pool", [&] { maxPool<<<dim3(4, 4, 1024), dim3(16, 16)>>>(image, out, 113); });
  time_launch("rows-radius-7", [&] { blurRows<<<dim3(15, 1080), 128>>>(image, out, 1920, 7); });
  time_launch("columns-sliding", [&] { blurColumnsSliding<<<dim3(32, 35), 128>>>(image, out, 4000, 3500, 100); });
  return 0;
}

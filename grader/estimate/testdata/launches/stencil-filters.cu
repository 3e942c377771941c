// Compares image filters: a box blur, direct, tiled and separable convolutions, Sobel and a median.
#include "timing.h"

using Pixel = unsigned char;

__constant__ float kMask[7][7];
__constant__ float kLine[15];

__device__ inline int clampTo(int v, int size) { return min(max(v, 0), size - 1); }

__global__ void boxBlur(const Pixel* in, Pixel* out, int w, int h, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  int total = 0, count = 0;
  for (int j = y - radius; j <= y + radius; ++j)
    for (int i = x - radius; i <= x + radius; ++i)
      if (i >= 0 && i < w && j >= 0 && j < h) {
        total += in[j * w + i];
        ++count;
      }
  out[y * w + x] = total / count;
}

__global__ void convolve(const float* in, float* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  float sum = 0;
  for (int j = 0; j < 7; ++j)
    for (int i = 0; i < 7; ++i) sum += kMask[j][i] * in[clampTo(y + j - 3, h) * w + clampTo(x + i - 3, w)];
  out[y * w + x] = sum;
}

__global__ void convolveTiled(const float* in, float* out, int w, int h) {
  __shared__ float tile[22][22];
  int left = blockIdx.x * 16, top = blockIdx.y * 16;
  for (int j = threadIdx.y; j < 22; j += 16)
    for (int i = threadIdx.x; i < 22; i += 16) tile[j][i] = in[clampTo(top + j - 3, h) * w + clampTo(left + i - 3, w)];
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < 7; ++j)
    for (int i = 0; i < 7; ++i) sum += kMask[j][i] * tile[threadIdx.y + j][threadIdx.x + i];
  int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x < w && y < h) out[y * w + x] = sum;
}

template <bool Vertical>
__global__ void separable(const float* in, float* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  float sum = 0;
  for (int k = 0; k < 15; ++k)
    sum += kLine[k] * (Vertical ? in[clampTo(y + k - 7, h) * w + x] : in[y * w + clampTo(x + k - 7, w)]);
  out[y * w + x] = sum;
}

__global__ void sobel(const Pixel* in, Pixel* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
  const Pixel* p = in + y * w + x;
  int gx = p[1 - w] + 2 * p[1] + p[1 + w] - p[-1 - w] - 2 * p[-1] - p[w - 1];
  int gy = p[w - 1] + 2 * p[w] + p[w + 1] - p[-w - 1] - 2 * p[-w] - p[1 - w];
  out[y * w + x] = min(255, abs(gx) + abs(gy));
}

__global__ void median3x3(const Pixel* in, Pixel* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  int v[9];
  for (int k = 0; k < 9; ++k) v[k] = in[clampTo(y + k / 3 - 1, h) * w + clampTo(x + k % 3 - 1, w)];
  for (int i = 1; i < 9; ++i) {
    int value = v[i], j = i;
    for (; j > 0 && v[j - 1] > value; --j) v[j] = v[j - 1];
    v[j] = value;
  }
  out[y * w + x] = v[4];
}

int main() {
  std::vector<float> weights = random_values<float>(49, 40, 0.001);
  check(cudaMemcpyToSymbol(kMask, weights.data(), sizeof kMask));
  check(cudaMemcpyToSymbol(kLine, weights.data(), sizeof kLine));
  Buffer<Pixel> bytes(random_values<Pixel>(3840 * 2160, 256)), bytesOut(3840 * 2160);
  Buffer<float> image(random_values<float>(2560 * 1440, 256)), result(2560 * 1440);
  const dim3 square(16, 16), strip(64, 4);

  time_launch("box-5x5-720p", [&] { boxBlur<<<dim3(80, 45), square>>>(bytes, bytesOut, 1280, 720, 2); });
  time_launch("direct-7x7-1080p", [&] { convolve<<<dim3(120, 68), square>>>(image, result, 1920, 1080); });
  time_launch("tiled-7x7-1080p", [&] { convolveTiled<<<dim3(120, 68), square>>>(image, result, 1920, 1080); });
  time_launch("rows-15-1440p", [&] { separable<false><<<dim3(40, 360), strip>>>(image, result, 2560, 1440); });
  time_launch("columns-15-1440p", [&] { separable<true><<<dim3(40, 360), strip>>>(image, result, 2560, 1440); });
  time_launch("sobel-2160p", [&] { sobel<<<dim3(120, 270), dim3(32, 8)>>>(bytes, bytesOut, 3840, 2160); });
  time_launch("median-3x3-720p", [&] { median3x3<<<dim3(80, 45), square>>>(bytes, bytesOut, 1280, 720); });
  return 0;
}

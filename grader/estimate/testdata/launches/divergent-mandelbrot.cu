// Compares escape-time fractals by block shape, view, precision and work for each thread.
#include "timing.h"

struct View {
  double left, top, span;
};

template <class Real>
__device__ int escape(Real cr, Real ci, int limit) {
  Real zr = 0, zi = 0;
  int n = 0;
  while (n < limit && zr * zr + zi * zi <= Real(4)) {
    Real t = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = t;
    ++n;
  }
  return n;
}

template <class Real>
__global__ void mandelbrot(int* image, int w, int h, View v, int limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  Real step = Real(v.span) / w;
  image[y * w + x] = escape<Real>(Real(v.left) + x * step, Real(v.top) + y * step, limit);
}

__global__ void mandelbrot_rows(int* image, int w, int h, View v, int limit) {
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (y >= h) return;
  float step = v.span / w;
  for (int x = 0; x < w; ++x) image[y * w + x] = escape<float>(v.left + x * step, v.top + y * step, limit);
}

__global__ void julia(uchar4* image, int dim) {
  float zr = 3.0f * blockIdx.x / dim - 1.5f, zi = 3.0f * blockIdx.y / dim - 1.5f;
  int n = 0;
  for (; n < 120 && hypotf(zr, zi) < 2; ++n) {
    float t = zr * zr - zi * zi - 0.7f;
    zi = 2 * zr * zi + 0.27f;
    zr = t;
  }
  image[blockIdx.y * dim + blockIdx.x] = make_uchar4(2 * n, n, 0, 255);
}

int main() {
  const View whole{-2.2, -1.2, 3.2}, valley{-0.76, 0.09, 0.03};
  Buffer<int> image(1920 * 1440);
  Buffer<uchar4> colours(200 * 200);
  time_launch("16x16", [&] { mandelbrot<float><<<dim3(64, 48), dim3(16, 16)>>>(image, 1024, 768, whole, 256); });
  time_launch("256x1", [&] { mandelbrot<float><<<dim3(4, 768), 256>>>(image, 1024, 768, whole, 256); });
  time_launch("large-shallow", [&] { mandelbrot<float><<<dim3(60, 180), dim3(32, 8)>>>(image, 1920, 1440, whole, 32); });
  time_launch("double-10x10", [&] { mandelbrot<double><<<dim3(80, 60), dim3(10, 10)>>>(image, 800, 600, whole, 300); });
  time_launch("double-deep", [&] { mandelbrot<double><<<dim3(20, 15), dim3(8, 8)>>>(image, 160, 120, valley, 6000); });
  time_launch("thread-per-row", [&] { mandelbrot_rows<<<8, 64>>>(image, 640, 480, whole, 200); });
  time_launch("julia-block-per-pixel", [&] { julia<<<dim3(200, 200), 1>>>(colours, 200); });
  return 0;
}

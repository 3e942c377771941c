// Compares transposes of ragged and thin matrices of several types, and channel reorderings.
#include "timing.h"

template <class T, int Side>
__global__ void transpose(const T* __restrict__ src, T* __restrict__ dst, int rows, int cols) {
  __shared__ T patch[Side][Side + 1];
  int c = blockIdx.x * Side + threadIdx.x, r = blockIdx.y * Side + threadIdx.y;
  if (r < rows && c < cols) patch[threadIdx.y][threadIdx.x] = src[r * cols + c];
  __syncthreads();
  c = blockIdx.x * Side + threadIdx.y;
  r = blockIdx.y * Side + threadIdx.x;
  if (r < rows && c < cols) dst[c * rows + r] = patch[threadIdx.x][threadIdx.y];
}

__global__ void transpose_4x4(const float4* __restrict__ src, float4* __restrict__ dst, int rows4, int cols4) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r >= rows4 || c >= cols4) return;
  float4 v[4];
  for (int k = 0; k < 4; ++k) v[k] = src[(4 * r + k) * cols4 + c];
  dst[(4 * c + 0) * rows4 + r] = make_float4(v[0].x, v[1].x, v[2].x, v[3].x);
  dst[(4 * c + 1) * rows4 + r] = make_float4(v[0].y, v[1].y, v[2].y, v[3].y);
  dst[(4 * c + 2) * rows4 + r] = make_float4(v[0].z, v[1].z, v[2].z, v[3].z);
  dst[(4 * c + 3) * rows4 + r] = make_float4(v[0].w, v[1].w, v[2].w, v[3].w);
}

__global__ void nchw_to_nhwc(const float* src, float* dst, int total, int channels, int pixels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= total) return;
  int c = i % channels, p = i / channels % pixels, image = i / (channels * pixels);
  dst[i] = src[(image * channels + c) * pixels + p];
}

__global__ void split_planes(const float* src, float* dst, int pixels, int channels) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= pixels) return;
  for (int c = 0; c < channels; ++c) dst[c * pixels + p] = src[p * channels + c];
}

template <class T, int Side>
static void run(const char* name, const void* src, void* dst, int rows, int cols) {
  dim3 grid((cols + Side - 1) / Side, (rows + Side - 1) / Side), block(Side, Side);
  time_launch(name, [&] { transpose<T, Side><<<grid, block>>>((const T*)src, (T*)dst, rows, cols); });
}

int main() {
  Buffer<float> src(30000000), dst(30000000);

  run<float, 16>("float-16-3001x2503", src, dst, 3001, 2503);
  run<double, 32>("double-32-2500x3000", src, dst, 2500, 3000);
  run<uint8_t, 32>("byte-32-2160x3840", src, dst, 2160, 3840);
  run<float, 16>("float-16-thin-400000x6", src, dst, 400000, 6);
  time_launch("registers-4x4-5000x6000", [&] {
    transpose_4x4<<<dim3(188, 79), dim3(8, 16)>>>((float4*)src.data, (float4*)dst.data, 1250, 1500);
  });
  const int total = 24 * 64 * 56 * 56;
  time_launch("nchw-to-nhwc", [&] { nchw_to_nhwc<<<total / 256, 256>>>(src, dst, total, 64, 56 * 56); });
  time_launch("split-3-planes", [&] { split_planes<<<32400, 256>>>(src, dst, 3840 * 2160, 3); });
  return 0;
}

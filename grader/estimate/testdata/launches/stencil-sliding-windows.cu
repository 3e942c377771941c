// Compares sliding windows over shared memory: fixed and run-time taps, decimation, bytes, structs and 2-D patches.
#include "timing.h"

// All inputs are padded at the end, and all grids cover their outputs exactly.
#define BLOCK 256

__global__ void box_25(const float* in, float* out) {
  __shared__ float window[BLOCK + 24];
  int i = blockIdx.x * BLOCK + threadIdx.x;
  window[threadIdx.x] = in[i];
  if (threadIdx.x < 24) window[BLOCK + threadIdx.x] = in[i + BLOCK];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 25; k++) sum += window[threadIdx.x + k];
  out[i] = sum * 0.04f;
}

__global__ void fir(const float* signal, const float* taps, float* out, int count) {
  extern __shared__ float staged[];
  float *h = staged, *x = staged + count;
  int first = blockIdx.x * blockDim.x;
  for (int k = threadIdx.x; k < count; k += blockDim.x) h[k] = taps[k];
  for (int k = threadIdx.x; k < blockDim.x + count - 1; k += blockDim.x) x[k] = signal[first + k];
  __syncthreads();
  float y = 0;
  for (int k = 0; k < count; k++) y += h[k] * x[threadIdx.x + count - 1 - k];
  out[first + threadIdx.x] = y;
}

__global__ void decimate_by_4(const float* signal, const float* taps, float* out) {
  __shared__ float x[4 * 128 + 32], h[32];
  for (int k = threadIdx.x; k < 4 * 128 + 32; k += 128) x[k] = signal[blockIdx.x * 512 + k];
  if (threadIdx.x < 32) h[threadIdx.x] = taps[threadIdx.x];
  __syncthreads();
  const float* mine = &x[4 * threadIdx.x];
  float y = 0;
#pragma unroll
  for (int k = 0; k < 32; k++) y = fmaf(h[k], mine[k], y);
  out[blockIdx.x * 128 + threadIdx.x] = y;
}

__global__ void dilate_7x7(const unsigned char* image, unsigned char* out, int pitch) {
  __shared__ unsigned char patch[8 + 6][32 + 6];
  int x0 = blockIdx.x * 32, y0 = blockIdx.y * 8;
  for (int y = threadIdx.y; y < 14; y += 8)
    for (int x = threadIdx.x; x < 38; x += 32) patch[y][x] = image[(y0 + y) * pitch + x0 + x];
  __syncthreads();
  int brightest = 0;
  for (int dy = 0; dy < 7; dy++)
    for (int dx = 0; dx < 7; dx++) brightest = max(brightest, (int)patch[threadIdx.y + dy][threadIdx.x + dx]);
  out[(y0 + threadIdx.y) * pitch + x0 + threadIdx.x] = brightest;
}

__global__ void match_template(const float* image, const float* pattern, float* score, int pitch, int side) {
  __shared__ float area[32 * 32], wanted[16 * 16];
  int span = 16 + side - 1, me = threadIdx.y * 16 + threadIdx.x;
  const float* corner = image + blockIdx.y * 16 * pitch + blockIdx.x * 16;
  for (int e = me; e < span * span; e += 256) area[e] = corner[e / span * pitch + e % span];
  if (me < side * side) wanted[me] = pattern[me];
  __syncthreads();
  float error = 0;
  for (int v = 0; v < side; v++)
    for (int u = 0; u < side; u++)
      error += fabsf(area[(threadIdx.y + v) * span + threadIdx.x + u] - wanted[v * side + u]);
  score[(blockIdx.y * 16 + threadIdx.y) * pitch + blockIdx.x * 16 + threadIdx.x] = error;
}

struct Reading {
  float x, y, weight;
};

__global__ void smooth_track(const Reading* track, float2* out) {
  __shared__ Reading near[BLOCK + 14];
  for (int k = threadIdx.x; k < BLOCK + 14; k += BLOCK) near[k] = track[blockIdx.x * BLOCK + k];
  __syncthreads();
  float x = 0, y = 0, total = 1e-6f;
  for (int k = 0; k < 15; k++) {
    Reading r = near[threadIdx.x + k];
    x += r.weight * r.x;
    y += r.weight * r.y;
    total += r.weight;
  }
  out[blockIdx.x * BLOCK + threadIdx.x] = make_float2(x / total, y / total);
}

// One block for each frame and one thread for each lag.
__global__ void autocorrelate(const float* signal, float* out) {
  __shared__ float frame[400];
  for (int k = threadIdx.x; k < 400; k += blockDim.x) frame[k] = signal[blockIdx.x * 160 + k];
  __syncthreads();
  int lag = threadIdx.x;
  float sum = 0;
  for (int k = 0; k + lag < 400; k++) sum += frame[k] * frame[k + lag];
  out[blockIdx.x * blockDim.x + lag] = sum;
}

int main() {
  const int N = 4200000;
  Buffer<float> in(random_values<float>(N, 1000, 0.001)), taps(random_values<float>(256, 100, 0.01)), out(N);
  Buffer<unsigned char> image(random_values<unsigned char>(1312 * 1040, 256)), dilated(1312 * 1040);

  time_launch("box-25-3m", [&] { box_25<<<11000, BLOCK>>>(in, out); });
  time_launch("fir-101-run-time", [&] { fir<<<2400, 256, (256 + 2 * 101) * sizeof(float)>>>(in, taps, out, 101); });
  time_launch("decimate-32-taps", [&] { decimate_by_4<<<8192, 128>>>(in, taps, out); });
  time_launch("dilate-7x7-bytes", [&] { dilate_7x7<<<dim3(40, 128), dim3(32, 8)>>>(image, dilated, 1312); });
  time_launch("template-11x11", [&] { match_template<<<dim3(36, 30), dim3(16, 16)>>>(in, taps, out, 608, 11); });
  time_launch("track-15-structs", [&] { smooth_track<<<5200, BLOCK>>>((const Reading*)in.data, (float2*)out.data); });
  time_launch("autocorrelation-96-lags", [&] { autocorrelate<<<1400, 96>>>(in, out); });
  return 0;
}

// Compares 256-bin histograms of noisy and nearly flat images: global, per block, per warp and by runs.
#include "timing.h"

typedef unsigned char uchar;

__global__ void histo_global(const uchar* pixels, int n, unsigned* bins) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i < n) atomicAdd(&bins[pixels[i]], 1u);
}

__global__ void histo_private(const uchar* pixels, int n, unsigned* bins) {
  __shared__ unsigned temp[256];
  for (int b = threadIdx.x; b < 256; b += blockDim.x) temp[b] = 0;
  __syncthreads();
  for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&temp[pixels[i]], 1u);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x) atomicAdd(&bins[b], temp[b]);
}

__global__ void histo_per_warp(const uchar4* pixels, int n4, unsigned* bins) {
  __shared__ unsigned temp[8][256];
  for (int w = 0; w < 8; w++) temp[w][threadIdx.x] = 0;
  __syncthreads();
  unsigned* mine = temp[threadIdx.x / 32];
  for (int i = threadIdx.x + blockIdx.x * 256; i < n4; i += 256 * gridDim.x) {
    uchar4 p = pixels[i];
    atomicAdd(mine + p.x, 1u);
    atomicAdd(mine + p.y, 1u);
    atomicAdd(mine + p.z, 1u);
    atomicAdd(mine + p.w, 1u);
  }
  __syncthreads();
  unsigned sum = 0;
  for (int w = 0; w < 8; w++) sum += temp[w][threadIdx.x];
  atomicAdd(&bins[threadIdx.x], sum);
}

__global__ void histo_runs(const uchar* pixels, int n, unsigned* bins) {
  unsigned last = 0, run = 0;
  for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x) {
    if (pixels[i] != last) {
      if (run) atomicAdd(&bins[last], run);
      last = pixels[i];
      run = 0;
    }
    run++;
  }
  if (run) atomicAdd(&bins[last], run);
}

int main() {
  const int hd = 1920 * 1080, uhd = 4 * hd, huge = 16 * hd;
  std::vector<uchar> sky(uhd);
  for (uchar& p : sky) p = next_random() % 10 ? 200 : next_random() % 256;
  Buffer<uchar> noise(random_values<uchar>(huge, 256)), flat(sky);
  Buffer<unsigned> bins(256);
  time_launch("global-noise", [&] { histo_global<<<hd / 256, 256>>>(noise, hd, bins); });
  time_launch("global-flat", [&] { histo_global<<<hd / 256, 256>>>(flat, hd, bins); });
  time_launch("private-one-each", [&] { histo_private<<<hd / 256, 256>>>(noise, hd, bins); });
  time_launch("private-noise-4k", [&] { histo_private<<<264, 256>>>(noise, uhd, bins); });
  time_launch("private-flat-4k", [&] { histo_private<<<264, 256>>>(flat, uhd, bins); });
  time_launch("per-warp-8k", [&] { histo_per_warp<<<792, 256>>>((uchar4*)noise.data, huge / 4, bins); });
  time_launch("runs-flat-4k", [&] { histo_runs<<<200, 320>>>(flat, uhd, bins); });
  return 0;
}

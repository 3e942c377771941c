// Compares scans: double-buffered, segmented, Brent-Kung, down columns, and CUB's with a carry or a maximum.
#include <cub/block/block_scan.cuh>

#include "timing.h"

__global__ void ping_pong(const int* in, int* out) {
  __shared__ int buffer[2][512];
  int t = threadIdx.x, from = 0;
  buffer[0][t] = in[blockIdx.x * 512 + t];
  __syncthreads();
  for (int gap = 1; gap < 512; gap <<= 1, from ^= 1) {
    buffer[from ^ 1][t] = buffer[from][t] + (t >= gap ? buffer[from][t - gap] : 0);
    __syncthreads();
  }
  out[blockIdx.x * 512 + t] = buffer[from][t];
}

__global__ void segmented_in_warps(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
  int value = in[i], head = value == 0;
  for (int gap = 1; gap < 32; gap *= 2) {
    int other = __shfl_up_sync(~0u, value, gap), other_head = __shfl_up_sync(~0u, head, gap);
    if (lane >= gap && !head) {
      value += other;
      head = other_head;
    }
  }
  out[i] = value;
}

__global__ void brent_kung(const int* in, int* out) {
  __shared__ int s[512];
  int t = threadIdx.x, base = blockIdx.x * 512;
  s[t] = in[base + t];
  s[t + 256] = in[base + t + 256];
  for (int gap = 1; gap <= 256; gap *= 2) {
    __syncthreads();
    int at = (t + 1) * 2 * gap - 1;
    if (at < 512) s[at] += s[at - gap];
  }
  for (int gap = 128; gap > 0; gap /= 2) {
    __syncthreads();
    int at = (t + 1) * 2 * gap - 1;
    if (at + gap < 512) s[at + gap] += s[at];
  }
  __syncthreads();
  out[base + t] = s[t];
  out[base + t + 256] = s[t + 256];
}

__global__ void down_columns(const int* in, int* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, total = 0;
  if (x < width)
    for (int y = 0; y < height; y++) out[y * width + x] = total += in[y * width + x];
}

__global__ void cub_rows(const int* in, int* out, int width) {
  using Scan = cub::BlockScan<int, 256>;
  __shared__ Scan::TempStorage storage;
  int carry = 0;
  for (int x = threadIdx.x; x < width; x += 256) {
    int value = in[blockIdx.x * width + x], total;
    Scan(storage).InclusiveSum(value, value, total);
    out[blockIdx.x * width + x] = carry + value;
    carry += total;
    __syncthreads();
  }
}

struct Larger {
  __device__ int operator()(int a, int b) const { return a > b ? a : b; }
};

__global__ void cub_running_max(const int4* in, int4* out) {
  using Scan = cub::BlockScan<int, 128, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  int i = blockIdx.x * 128 + threadIdx.x;
  int4 four = in[i];
  int items[4] = {four.x, four.y, four.z, four.w};
  Scan(storage).InclusiveScan(items, items, Larger());
  out[i] = make_int4(items[0], items[1], items[2], items[3]);
}

__global__ void add_offsets(int* out, const int* offsets) { out[blockIdx.x * blockDim.x + threadIdx.x] += offsets[blockIdx.x]; }

int main() {
  const int n = 18 << 20;
  Buffer<int> in(random_values<int>(n, 12)), out(n);
  time_launch("ping-pong-3m", [&] { ping_pong<<<6000, 512>>>(in, out); });
  time_launch("segmented-8m", [&] { segmented_in_warps<<<32000, 256>>>(in, out); });
  time_launch("brent-kung-2500k", [&] { brent_kung<<<5000, 256>>>(in, out); });
  time_launch("columns-3840x2160", [&] { down_columns<<<60, 64>>>(in, out, 3840, 2160); });
  time_launch("cub-rows-900x5120", [&] { cub_rows<<<900, 256>>>(in, out, 5120); });
  time_launch("cub-running-max-18m", [&] { cub_running_max<<<n / 512, 128>>>((const int4*)in.data, (int4*)out.data); });
  time_launch("add-offsets-18m", [&] { add_offsets<<<n / 1024, 1024>>>(out, in); });
  return 0;
}

// Compares block-wide prefix sums: quadratic, Hillis-Steele, and Blelloch with and without padding.
#include "timing.h"

__global__ void scan_quadratic(const float* in, float* out) {
  int first = blockIdx.x * blockDim.x;
  float sum = 0;
  for (int j = 0; j <= threadIdx.x; j++) sum += in[first + j];
  out[first + threadIdx.x] = sum;
}

__global__ void scan_two_barriers(const float* in, float* out) {
  __shared__ float xy[1024];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  xy[t] = in[i];
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    float left = t >= stride ? xy[t - stride] : 0;
    __syncthreads();
    xy[t] += left;
  }
  out[i] = xy[t];
}

template <typename T>
__global__ void scan_ping_pong(const T* in, T* out) {
  __shared__ T buf[2][512];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t, from = 0;
  buf[0][t] = in[i];
  __syncthreads();
  for (int stride = 1; stride < blockDim.x; stride *= 2, from ^= 1) {
    buf[from ^ 1][t] = t >= stride ? buf[from][t] + buf[from][t - stride] : buf[from][t];
    __syncthreads();
  }
  out[i] = buf[from][t];
}

template <bool PAD>
__global__ void scan_blelloch(const float* in, float* out) {
  __shared__ float tree[1024 + 32];
  auto at = [](int i) { return PAD ? i + (i >> 5) : i; };
  int t = threadIdx.x, half = blockDim.x, base = 2 * half * blockIdx.x, gap = 1;
  tree[at(t)] = in[base + t];
  tree[at(t + half)] = in[base + t + half];
  for (int active = half; active > 0; active >>= 1, gap <<= 1) {
    __syncthreads();
    if (t < active) tree[at(gap * (2 * t + 2) - 1)] += tree[at(gap * (2 * t + 1) - 1)];
  }
  if (t == 0) tree[at(2 * half - 1)] = 0;
  for (int active = 1; active <= half; active <<= 1) {
    gap >>= 1;
    __syncthreads();
    if (t < active) {
      int l = at(gap * (2 * t + 1) - 1), r = at(gap * (2 * t + 2) - 1);
      float left = tree[l];
      tree[l] = tree[r];
      tree[r] += left;
    }
  }
  __syncthreads();
  out[base + t] = tree[at(t)];
  out[base + t + half] = tree[at(t + half)];
}

__global__ void scan_global_step(const float* in, float* out, int n, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i >= stride ? in[i] + in[i - stride] : in[i];
}

int main() {
  const int n = 1 << 21, big = 1 << 24;
  Buffer<float> in(random_values<float>(big, 10)), out(big);
  Buffer<double> din(random_values<double>(n, 10)), dout(n);
  time_launch("quadratic", [&] { scan_quadratic<<<2048, 512>>>(in, out); });
  time_launch("hillis-steele-1024", [&] { scan_two_barriers<<<n / 1024, 1024>>>(in, out); });
  time_launch("ping-pong-256", [&] { scan_ping_pong<float><<<n / 256, 256>>>(in, out); });
  time_launch("ping-pong-double-500", [&] { scan_ping_pong<double><<<n / 500, 500>>>(din, dout); });
  time_launch("blelloch", [&] { scan_blelloch<false><<<n / 1024, 512>>>(in, out); });
  time_launch("blelloch-padded", [&] { scan_blelloch<true><<<n / 1024, 512>>>(in, out); });
  time_launch("global-step", [&] { scan_global_step<<<big / 256, 256>>>(in, out, big, 4096); });
  return 0;
}

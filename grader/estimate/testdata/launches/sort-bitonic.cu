// Compares bitonic steps in global memory with whole bitonic sorts in shared memory and in a warp.
#include "timing.h"

__global__ void bitonicStep(float* v, unsigned j, unsigned k) {
  unsigned i = threadIdx.x + blockDim.x * blockIdx.x, partner = i ^ j;
  if (partner > i) {
    float a = v[i], b = v[partner];
    if ((i & k) == 0 ? a > b : a < b) {
      v[i] = b;
      v[partner] = a;
    }
  }
}

__global__ void bitonicStepPairs(const float* in, float* out, unsigned j, unsigned k) {
  unsigned t = threadIdx.x + blockDim.x * blockIdx.x, i = 2 * t - (t & (j - 1));
  float lo = fminf(in[i], in[i + j]), hi = fmaxf(in[i], in[i + j]);
  bool up = (i & k) == 0;
  out[i] = up ? lo : hi;
  out[i + j] = up ? hi : lo;
}

template <class Key>
__global__ void bitonicShared(const Key* in, Key* out) {
  __shared__ Key s[2048];
  unsigned t = threadIdx.x, n = 2 * blockDim.x, base = blockIdx.x * n;
  s[t] = in[base + t];
  s[t + n / 2] = in[base + t + n / 2];
  for (unsigned k = 2; k <= n; k <<= 1)
    for (unsigned j = k >> 1; j > 0; j >>= 1) {
      __syncthreads();
      unsigned i = 2 * t - (t & (j - 1));
      Key a = s[i], b = s[i + j];
      if ((a > b) == ((i & k) == 0)) s[i] = b, s[i + j] = a;
    }
  __syncthreads();
  out[base + t] = s[t];
  out[base + t + n / 2] = s[t + n / 2];
}

__global__ void bitonicWarp(const float* in, float* out) {
  unsigned i = threadIdx.x + blockDim.x * blockIdx.x, lane = threadIdx.x & 31;
  float v = in[i];
#pragma unroll
  for (unsigned k = 2; k <= 32; k <<= 1)
#pragma unroll
    for (unsigned j = k >> 1; j > 0; j >>= 1) {
      float other = __shfl_xor_sync(0xffffffff, v, j);
      v = ((lane & j) == 0) == ((lane & k) == 0) ? fminf(v, other) : fmaxf(v, other);
    }
  out[i] = v;
}

int main() {
  const unsigned small = 1 << 22, large = 1 << 24;
  std::vector<float> host = random_values<float>(small, 1000000);
  Buffer<float> work(host), in(random_values<float>(large, 1000000)), out(large);
  Buffer<double> wide(random_values<double>(1 << 18, 1000000)), wideOut(1 << 18);
  auto restore = [&] { work.upload(host); };
  time_launch("in-place-near", [&] { bitonicStep<<<small / 512, 512>>>(work, 1, 2); }, restore);
  time_launch("in-place-far", [&] { bitonicStep<<<small / 128, 128>>>(work, 1 << 16, 1 << 17); }, restore);
  time_launch("pairs-near-16M", [&] { bitonicStepPairs<<<large / 512, 256>>>(in, out, 2, 64); });
  time_launch("pairs-far-16M", [&] { bitonicStepPairs<<<large / 512, 256>>>(in, out, 1 << 20, 1 << 22); });
  time_launch("shared-2048", [&] { bitonicShared<float><<<512, 1024>>>(in, out); });
  time_launch("shared-2048-one-block", [&] { bitonicShared<float><<<1, 1024>>>(in, out); });
  time_launch("shared-512-double", [&] { bitonicShared<double><<<512, 256>>>(wide, wideOut); });
  time_launch("warp-shuffles", [&] { bitonicWarp<<<small / 256, 256>>>(in, out); });
  return 0;
}

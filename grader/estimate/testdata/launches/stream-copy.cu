// Compares copies that move 1, 2, 4, 8 and 16 bytes a thread, and an unrolled one.
#include "timing.h"

template <class T>
__global__ void copy(T* out, const T* in, size_t count) {
  size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i];
}

__global__ void copy_unrolled(float* __restrict__ out, const float* __restrict__ in, size_t count) {
  size_t first = blockIdx.x * (size_t)blockDim.x * 8 + threadIdx.x;
  float held[8];
#pragma unroll
  for (int k = 0; k < 8; k++) {
    size_t i = first + k * blockDim.x;
    held[k] = i < count ? in[i] : 0.0f;
  }
#pragma unroll
  for (int k = 0; k < 8; k++) {
    size_t i = first + k * blockDim.x;
    if (i < count) out[i] = held[k];
  }
}

template <class T>
void time_copy(const char* name, void* out, const void* in, size_t bytes) {
  size_t count = bytes / sizeof(T);
  time_launch(name, [&] { copy<<<(count + 255) / 256, 256>>>((T*)out, (const T*)in, count); });
}

int main() {
  const size_t MB = 1 << 20;
  Buffer<float> in(256 * MB / 4), out(256 * MB / 4);

  time_copy<unsigned char>("char-12mb", out, in, 12 * MB);
  time_copy<short>("short-48mb", out, in, 48 * MB);
  time_copy<float>("float-16mb", out, in, 16 * MB);
  time_copy<float>("float-128mb", out, in, 128 * MB);
  time_copy<float2>("float2-128mb", out, in, 128 * MB);
  time_copy<float4>("float4-256mb", out, in, 256 * MB);
  size_t count = 96 * MB / 4;
  time_launch("unrolled-8-96mb", [&] { copy_unrolled<<<count / 2048, 256>>>(out, in, count); });
  return 0;
}

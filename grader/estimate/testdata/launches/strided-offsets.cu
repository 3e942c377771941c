// Compares accesses at an offset and at growing strides, as reads, writes and updates.
#include "timing.h"

__global__ void offsetCopy(float *dst, const float *src, int offset)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x + offset;
  dst[i] = src[i];
}

__global__ void stridedRead(float *dst, const float *src, int stride)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  dst[i] = src[i * stride];
}

__global__ void stridedWrite(float *dst, const float *src, int stride)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  dst[i * stride] = src[i];
}

__global__ void stridedIncrement(float *a, int stride)
{
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
  a[i] = a[i] + 1;
}

int main()
{
  const int M = 1 << 20, block = 256;
  Buffer<float> wide(96 * M), packed(17 * M);

  time_launch("offset-1", [&] { offsetCopy<<<16 * M / block, block>>>(packed, wide, 1); });
  time_launch("read-stride-2", [&] { stridedRead<<<16 * M / block, block>>>(packed, wide, 2); });
  time_launch("read-stride-8", [&] { stridedRead<<<8 * M / block, block>>>(packed, wide, 8); });
  time_launch("read-stride-32", [&] { stridedRead<<<3 * M / block, block>>>(packed, wide, 32); });
  time_launch("write-stride-2", [&] { stridedWrite<<<16 * M / block, block>>>(wide, packed, 2); });
  time_launch("write-stride-16", [&] { stridedWrite<<<4 * M / block, block>>>(wide, packed, 16); });
  time_launch("increment-stride-5", [&] { stridedIncrement<<<M / block, block>>>(wide, 5); });
  time_launch("increment-stride-23", [&] { stridedIncrement<<<4 * M / block, block>>>(wide, 23); });
  return 0;
}

// Compares streams that only write, only read, read a buffer repeatedly, or mix many arrays.
#include "timing.h"

__global__ void fill(int* a, long n, int value) {
  long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = value;
}

__global__ void fill4(int4* a, long n, int value) {
  long step = (long)gridDim.x * blockDim.x;
  for (long i = (long)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)
    a[i] = make_int4(value, value, value, value);
}

__global__ void checksum(const int4* a, long n, int passes, int* sums) {
  long step = (long)gridDim.x * blockDim.x, me = (long)blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int pass = 0; pass < passes; pass++) {
    long start = (me + pass * 4096L) % step;
    for (long i = start; i < n; i += step) {
      int4 v = a[i];
      sum += (v.x ^ v.y) + (v.z ^ v.w);
    }
  }
  sums[me] = sum;
}

__global__ void add_six(const int* in, int* out, long n) {
  long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] + in[n + i] + in[2 * n + i] + in[3 * n + i] + in[4 * n + i] + in[5 * n + i];
}

__global__ void reverse(const int* in, int* out, long n) {
  long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[n - 1 - i] = in[i];
}

int main() {
  const long n = 100000000, m = 9000000;
  Buffer<int> a(n), b(m);
  int4* a4 = reinterpret_cast<int4*>(a.data);

  time_launch("fill-24mb", [&] { fill<<<(6000000 + 255) / 256, 256>>>(a, 6000000, 7); });
  time_launch("fill4-400mb", [&] { fill4<<<2112, 512>>>(a4, n / 4, 3); });
  time_launch("read-400mb", [&] { checksum<<<1056, 256>>>(a4, n / 4, 1, b); });
  time_launch("read-16mb-x16", [&] { checksum<<<528, 256>>>(a4, 1000000, 16, b); });
  time_launch("read-40mb-x6", [&] { checksum<<<528, 512>>>(a4, 2500000, 6, b); });
  time_launch("add-six-arrays", [&] { add_six<<<(m + 255) / 256, 256>>>(a, b, m); });
  time_launch("reverse", [&] { reverse<<<(m + 383) / 384, 384>>>(a, b, m); });
  return 0;
}

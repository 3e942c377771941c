// Compares sums into one address in int, float and double, spread over slots, and through CAS loops.
#include "timing.h"

template <class T>
__global__ void sumAll(const T* x, int n, T* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, x[i]);
}

__global__ void sumSlots(const float* x, int n, float* slots, int spacing) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&slots[(i % 64) * spacing], x[i]);
}

__global__ void sumViaShared(const float* x, int n, float* total) {
  __shared__ float blockTotal;
  if (threadIdx.x == 0) blockTotal = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&blockTotal, x[i]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, blockTotal);
}

__global__ void sumByCas(const double* x, int n, double* totals, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  auto* word = reinterpret_cast<unsigned long long*>(totals + i % count);
  unsigned long long seen = 0, expected;
  do {
    expected = seen;
    seen = atomicCAS(word, expected, __double_as_longlong(__longlong_as_double(expected) + x[i]));
  } while (seen != expected);
}

__global__ void maxByCas(const float* x, int n, float* top) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float v = x[i];
  int seen = 0;
  while (__int_as_float(seen) < v) {
    int expected = seen;
    seen = atomicCAS((int*)top, expected, __float_as_int(v));
    if (seen == expected) break;
  }
}

int main() {
  const int n = 3000000;
  Buffer<int> xi(random_values<int>(n, 100)), ti(1);
  Buffer<float> xf(random_values<float>(n, 100000, 1e-5)), tf(64 * 64);
  Buffer<double> xd(random_values<double>(n, 100000, 1e-5)), td(50000);
  auto blocks = [](int count) { return (count + 255) / 256; };
  time_launch("int", [&] { sumAll<int><<<blocks(n), 256>>>(xi, n, ti); });
  time_launch("float", [&] { sumAll<float><<<blocks(1000000), 256>>>(xf, 1000000, tf); });
  time_launch("double", [&] { sumAll<double><<<blocks(150000), 256>>>(xd, 150000, td); });
  time_launch("float-adjacent-slots", [&] { sumSlots<<<blocks(n), 256>>>(xf, n, tf, 1); });
  time_launch("float-padded-slots", [&] { sumSlots<<<blocks(n), 256>>>(xf, n, tf, 64); });
  time_launch("float-via-shared", [&] { sumViaShared<<<blocks(500000), 256>>>(xf, 500000, tf); });
  time_launch("cas-double-50000-totals", [&] { sumByCas<<<blocks(n / 2), 256>>>(xd, n / 2, td, 50000); },
              [&] { td.clear(); });
  time_launch("cas-float-max", [&] { maxByCas<<<blocks(200000), 256>>>(xf, 200000, tf); }, [&] { tf.clear(); });
  return 0;
}

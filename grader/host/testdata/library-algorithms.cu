// Library algorithms whose blocks wait for each other. Prints "ok" under any legal schedule.
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <algorithm>
#include <cstdio>
#include <cub/device/device_histogram.cuh>
#include <cuda/semaphore>
#include <numeric>

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

__device__ cuda::binary_semaphore<cuda::thread_scope_device> gate(1);

__global__ void count_in_turn(int* total) {
  if (threadIdx.x % 16 != 0) return;
  gate.acquire();
  *total += 1;
  gate.release();
}

int main() {
  const int n = 30000;
  thrust::host_vector<int> values(n), sums(n);
  for (int i = 0; i < n; ++i) values[i] = i * 7919 % 1009;
  std::partial_sum(values.begin(), values.end(), sums.begin());
  thrust::device_vector<int> keys = values, out(n), bins(10), total(1);

  thrust::inclusive_scan(keys.begin(), keys.end(), out.begin());
  bool right = sums == thrust::host_vector<int>(out);
  right &= thrust::reduce(keys.begin(), keys.end()) == sums.back();
  right &= thrust::copy_if(keys.begin(), keys.end(), out.begin(), IsOdd()) - out.begin() ==
           std::count_if(values.begin(), values.end(), IsOdd());

  size_t bytes = 0;
  const auto histogram = [&](void* scratch) {
    cub::DeviceHistogram::HistogramEven(scratch, bytes, keys.data().get(), bins.data().get(), 11, 0,
                                        1010, n);
  };
  histogram(nullptr);
  histogram(thrust::device_vector<char>(bytes).data().get());
  right &= thrust::reduce(bins.begin(), bins.end()) == n;

  thrust::sort(keys.begin(), keys.end());
  std::sort(values.begin(), values.end());
  right &= values == thrust::host_vector<int>(keys);
  right &= thrust::unique(keys.begin(), keys.end()) - keys.begin() == 1009;

  count_in_turn<<<4, 64>>>(total.data().get());
  std::puts(right && total[0] == 16 ? "ok" : "wrong");
}

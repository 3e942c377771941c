// Compares tiny and odd block sizes on a kernel that streams and on one that computes.
#include <string>

#include "timing.h"

__global__ void blend(const float* a, const float* b, float* out, int n, float weight) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = weight * a[i] + (1 - weight) * b[i];
}

__global__ void compound(const float* rate, float* balance, int n, int months) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float growth = 1 + rate[i];
  float saved = 0, owed = 1000;
  for (int m = 0; m < months; ++m) {
    saved = saved * growth + 10;
    owed = owed * growth - 12;
  }
  balance[i] = saved - owed;
}

struct Case {
  int block, n;
};

int main() {
  const int most = 15000000;
  Buffer<float> a(random_values<float>(most, 100, 1e-4)), b(random_values<float>(most, 1000)), out(most);

  for (Case c : {Case{1, 400000}, Case{8, 2000000}, Case{33, 6000000}, Case{100, most}, Case{1000, most}}) {
    const std::string name = "blend-b" + std::to_string(c.block);
    const int blocks = (c.n + c.block - 1) / c.block;
    time_launch(name.c_str(), [&] { blend<<<blocks, c.block>>>(a, b, out, c.n, 0.3f); });
  }
  for (Case c : {Case{4, 100000}, Case{33, 500000}, Case{200, 800000}}) {
    const std::string name = "compound-b" + std::to_string(c.block);
    const int blocks = (c.n + c.block - 1) / c.block;
    time_launch(name.c_str(), [&] { compound<<<blocks, c.block>>>(a, out, c.n, 360); });
  }
  return 0;
}

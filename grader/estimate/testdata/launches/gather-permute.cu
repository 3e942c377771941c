// Compares gathers and scatters through sequential, locally shuffled and fully shuffled indices.
#include "timing.h"

__global__ void gather(float* out, const float* in, const int* index, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[index[i]];
}

__global__ void scatter(float* out, const float* in, const int* index, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[index[i]] = in[i];
}

// A permutation of n multiples of `spacing`, shuffled inside each window.
static std::vector<int> shuffled(int n, int window, int spacing = 1) {
  std::vector<int> order(n);
  for (int i = 0; i < n; i++) order[i] = i * spacing;
  for (int begin = 0; begin < n; begin += window)
    for (int k = std::min(window, n - begin) - 1; k > 0; k--)
      std::swap(order[begin + k], order[begin + next_random() % (k + 1)]);
  return order;
}

int main() {
  const int n = 6000000, few = 2000000;
  Buffer<float> table(n * 10), dense(n);
  Buffer<int> in_order(shuffled(n, 1)), nearby(shuffled(n, 1024));
  Buffer<int> compact(shuffled(few, few)), spread(shuffled(n, n, 10));
  auto blocks = [](int count) { return (count + 255) / 256; };

  time_launch("gather-in-order", [&] { gather<<<blocks(n), 256>>>(dense, table, in_order, n); });
  time_launch("gather-window-1024", [&] { gather<<<blocks(n), 256>>>(dense, table, nearby, n); });
  time_launch("gather-random-8mb", [&] { gather<<<blocks(few), 256>>>(dense, table, compact, few); });
  time_launch("gather-random-240mb", [&] { gather<<<blocks(n), 256>>>(dense, table, spread, n); });
  time_launch("scatter-in-order", [&] { scatter<<<blocks(n), 256>>>(table, dense, in_order, n); });
  time_launch("scatter-window-1024", [&] { scatter<<<blocks(n), 256>>>(table, dense, nearby, n); });
  time_launch("scatter-random-8mb", [&] { scatter<<<blocks(few), 256>>>(table, dense, compact, few); });
  time_launch("scatter-random-240mb", [&] { scatter<<<blocks(n), 256>>>(table, dense, spread, n); });
  return 0;
}

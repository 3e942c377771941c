// Compares finding keys by binary search, in a breadth-first tree layout, and in a hash table.
#include "timing.h"

__global__ void lower_bound(const uint32_t* sorted, int n, const uint32_t* queries, int* found, int m) {
  int q = blockIdx.x * blockDim.x + threadIdx.x;
  if (q >= m) return;
  uint32_t key = queries[q];
  int lo = 0, hi = n;
  while (lo < hi) {
    int mid = (lo + hi) / 2;
    if (sorted[mid] < key) lo = mid + 1;
    else hi = mid;
  }
  found[q] = lo;
}

__global__ void tree_search(const uint32_t* tree, int n, const uint32_t* queries, int* found, int m) {
  int q = blockIdx.x * blockDim.x + threadIdx.x;
  if (q >= m) return;
  uint32_t key = queries[q];
  int node = 1;
  while (node <= n) node = 2 * node + (tree[node] < key);
  found[q] = node >> __ffs(~node);
}

__host__ __device__ inline uint32_t mix(uint32_t k) {
  k = (k ^ k >> 15) * 0x2c1b3c6du;
  k = (k ^ k >> 12) * 0x297a2d39u;
  return k ^ k >> 15;
}

__global__ void probe(const uint32_t* slots, uint32_t mask, const uint32_t* queries, int* found, int m) {
  int q = blockIdx.x * blockDim.x + threadIdx.x;
  if (q >= m) return;
  uint32_t key = queries[q] + 1, at = mix(key) & mask;
  while (slots[at] != 0 && slots[at] != key) at = (at + 1) & mask;
  found[q] = slots[at] ? (int)at : -1;
}

static std::vector<uint32_t> hash_table(uint32_t size, double load, uint32_t range) {
  std::vector<uint32_t> slots(size);
  uint32_t keys = size * load, step = range / keys;
  for (uint32_t k = 0; k < keys; k++) {
    uint32_t key = k * step + 1, at = mix(key) & (size - 1);
    while (slots[at]) at = (at + 1) & (size - 1);
    slots[at] = key;
  }
  return slots;
}

static void lay_out(std::vector<uint32_t>& tree, size_t node, uint32_t& value, uint32_t step) {
  if (node >= tree.size()) return;
  lay_out(tree, 2 * node, value, step);
  tree[node] = value += step;
  lay_out(tree, 2 * node + 1, value, step);
}

int main() {
  const int n = 24000000, small = 10000, m = 1000000, grid = (m + 255) / 256;
  const uint32_t range = 3 * n;
  std::vector<uint32_t> values(n), sparse(small), nodes(n + 1), keys = random_values<uint32_t>(m, range);
  for (int i = 0; i < n; i++) values[i] = 3 * i;
  for (int i = 0; i < small; i++) sparse[i] = range / small * i;
  uint32_t value = 0;
  lay_out(nodes, 1, value, 3);
  Buffer<uint32_t> big(values), little(sparse), tree(nodes), queries(keys);
  std::sort(keys.begin(), keys.end());
  Buffer<uint32_t> ordered(keys);
  Buffer<uint32_t> roomy(hash_table(1 << 25, 0.3, range)), crowded(hash_table(1 << 20, 0.85, range));
  Buffer<int> found(m);

  time_launch("binary-10k", [&] { lower_bound<<<grid, 256>>>(little, small, queries, found, m); });
  time_launch("binary-24m", [&] { lower_bound<<<grid, 256>>>(big, n, queries, found, m); });
  time_launch("binary-24m-sorted-queries", [&] { lower_bound<<<grid, 256>>>(big, n, ordered, found, m); });
  time_launch("tree-24m", [&] { tree_search<<<grid, 256>>>(tree, n, queries, found, m); });
  time_launch("hash-128mb-load-30", [&] { probe<<<grid, 256>>>(roomy, (1 << 25) - 1, queries, found, m); });
  time_launch("hash-4mb-load-85", [&] { probe<<<grid, 256>>>(crowded, (1 << 20) - 1, queries, found, m); });
  return 0;
}

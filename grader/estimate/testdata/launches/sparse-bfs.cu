// Compares one level of breadth-first search: push, pull, by edge and from a frontier, on a graph with hubs.
#include "timing.h"

__global__ void push(const int* first, const int* to, const int* level, int* reached, int n, int current) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n || level[v] != current) return;
  for (int e = first[v]; e < first[v + 1]; e++)
    if (level[to[e]] > current) atomicExch(&reached[to[e]], 1);
}

__global__ void pull(const int* first, const int* to, const int* level, int* reached, int n, int current) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n || level[v] <= current) return;
  for (int e = first[v]; e < first[v + 1]; e++)
    if (level[to[e]] == current) {
      reached[v] = 1;
      break;
    }
}

__global__ void by_edge(const int* from, const int* to, const int* level, int* reached, int m, int current) {
  int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < m && level[from[e]] == current && level[to[e]] > current) atomicOr(&reached[to[e]], 1);
}

__global__ void expand(const int* first, const int* to, const int* level, int* reached, const int* frontier,
                       int size, int* next, int* next_size, int current) {
  int f = blockIdx.x * blockDim.y + threadIdx.y;
  if (f >= size) return;
  int v = frontier[f];
  for (int e = first[v] + threadIdx.x; e < first[v + 1]; e += blockDim.x) {
    int w = to[e];
    if (level[w] > current && atomicCAS(&reached[w], 0, 1) == 0) next[atomicAdd(next_size, 1)] = w;
  }
}

int main() {
  const int n = 600000, pairs = 3000000, m = 2 * pairs;
  std::vector<int> a = random_values<int>(pairs, n), b = random_values<int>(pairs, n), first(n + 1), from(m), to(m);
  for (int k = 0; k < pairs; k++) {
    if (k % 10 == 0) b[k] = b[k] % 1500 * 397;
    first[a[k] + 1]++, first[b[k] + 1]++;
  }
  for (int v = 0; v < n; v++) first[v + 1] += first[v];
  std::vector<int> fill = first;
  for (int k = 0; k < pairs; k++) {
    from[fill[a[k]]] = a[k], to[fill[a[k]]++] = b[k];
    from[fill[b[k]]] = b[k], to[fill[b[k]]++] = a[k];
  }
  std::vector<int> level(n, 1000), order{0}, frontier;
  level[0] = 0;
  for (size_t k = 0; k < order.size(); k++)
    for (int v = order[k], e = first[v]; e < first[v + 1]; e++)
      if (level[to[e]] == 1000) level[to[e]] = level[v] + 1, order.push_back(to[e]);
  for (int v : order)
    if (level[v] == 3) frontier.push_back(v);

  Buffer<int> d_first(first), d_from(from), d_to(to), d_level(level), d_frontier(frontier), reached(n), next(n), count(1);
  auto reset = [&] { reached.clear(), count.clear(); };
  const int grid = (n + 255) / 256, size = frontier.size();
  time_launch("push-early", [&] { push<<<grid, 256>>>(d_first, d_to, d_level, reached, n, 2); }, reset);
  time_launch("push-peak", [&] { push<<<grid, 256>>>(d_first, d_to, d_level, reached, n, 4); }, reset);
  time_launch("pull-early", [&] { pull<<<grid, 256>>>(d_first, d_to, d_level, reached, n, 2); }, reset);
  time_launch("pull-peak", [&] { pull<<<grid, 256>>>(d_first, d_to, d_level, reached, n, 4); }, reset);
  time_launch("edges-peak", [&] { by_edge<<<(m + 255) / 256, 256>>>(d_from, d_to, d_level, reached, m, 4); }, reset);
  time_launch("frontier-thread", [&] {
    expand<<<(size + 127) / 128, dim3(1, 128)>>>(d_first, d_to, d_level, reached, d_frontier, size, next, count, 3);
  }, reset);
  time_launch("frontier-warp", [&] {
    expand<<<(size + 3) / 4, dim3(32, 4)>>>(d_first, d_to, d_level, reached, d_frontier, size, next, count, 3);
  }, reset);
  return 0;
}

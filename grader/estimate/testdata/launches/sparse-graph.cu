// Compares graph steps with near and far neighbours: PageRank, feature sums, triangles and pointer chasing.
#include "timing.h"

__global__ void rankPull(const int* adj, int degree, const float* rank, float* next, int n) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n) return;
  float sum = 0.f;
  for (int k = 0; k < degree; ++k) sum += rank[adj[v * degree + k]] / degree;
  next[v] = 0.15f / n + 0.85f * sum;
}

__global__ void rankPush(const int* adj, int degree, const float* rank, float* next, int n) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n) return;
  float share = 0.85f * rank[v] / degree;
  for (int k = 0; k < degree; ++k) atomicAdd(&next[adj[v * degree + k]], share);
}

__global__ void sumFeatures(const int* adj, int degree, const float* features, float* out) {
  int v = blockIdx.x, width = blockDim.x;
  float sum = 0.f;
  for (int k = 0; k < degree; ++k) sum += features[(size_t)adj[v * degree + k] * width + threadIdx.x];
  out[v * width + threadIdx.x] = sum;
}

__global__ void commonNeighbours(const int* adj, int degree, int edges, int* common) {
  int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e >= edges) return;
  const int *p = adj + e / degree * degree, *q = adj + adj[e] * degree;
  int i = 0, j = 0, found = 0;
  while (i < degree && j < degree) {
    if (p[i] < q[j]) ++i;
    else if (p[i] > q[j]) ++j;
    else ++found, ++i, ++j;
  }
  common[e] = found;
}

__global__ void randomWalk(const int* adj, int degree, int steps, int* ends) {
  int walker = blockIdx.x * blockDim.x + threadIdx.x, v = walker;
  unsigned state = walker * 747796405u + 1;
  for (int s = 0; s < steps; ++s) {
    state = state * 1664525u + 1013904223u;
    v = adj[v * degree + __umulhi(state, degree)];
  }
  ends[walker] = v;
}

static std::vector<int> neighbours(int n, int degree, bool near) {
  std::vector<int> adj(n * degree);
  int gap = near ? 8 : n / degree;
  for (int v = 0; v < n; ++v) {
    int base = near ? std::max(0, std::min(v - 48, n - gap * degree)) : 0;
    for (int k = 0; k < degree; ++k) adj[v * degree + k] = base + k * gap + next_random() % gap;
  }
  return adj;
}

int main() {
  const int n = 480000, degree = 12, huge = 2400000;
  Buffer<int> near(neighbours(n, degree, true)), far(neighbours(n, degree, false)), web(neighbours(huge, degree, false));
  Buffer<float> values(random_values<float>(n * 64, 1000, 1e-6)), out(50000 * 64);
  Buffer<int> results(1000000);
  time_launch("pull-near", [&] { rankPull<<<n / 256, 256>>>(near, degree, values, out, n); });
  time_launch("pull-far", [&] { rankPull<<<n / 256, 256>>>(far, degree, values, out, n); });
  time_launch("push-far", [&] { rankPush<<<n / 256, 256>>>(far, degree, values, out, n); });
  time_launch("features-far", [&] { sumFeatures<<<50000, 64>>>(far, degree, values, out); });
  time_launch("triangles-near", [&] { commonNeighbours<<<5000, 200>>>(near, degree, 1000000, results); });
  time_launch("walks-many", [&] { randomWalk<<<800, 256>>>(web, degree, 20, results); });
  time_launch("walks-few-long", [&] { randomWalk<<<16, 64>>>(web, degree, 2500, results); });
  return 0;
}

// Compares k-means assignment by data layout and centroid storage, and two centroid updates.
#include <cfloat>

#include "timing.h"

template <class T, bool kPointMajor>
__global__ void assign(const T* points, const T* centroids, int* labels, int n, int dims, int k) {
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= n) return;
  T best = FLT_MAX;
  int label = 0;
  for (int c = 0; c < k; ++c) {
    T distance = 0;
    for (int d = 0; d < dims; ++d) {
      const T delta = points[kPointMajor ? p * dims + d : d * n + p] - centroids[c * dims + d];
      distance += delta * delta;
    }
    if (distance < best) best = distance, label = c;
  }
  labels[p] = label;
}

__global__ void assign_plane(const float2* points, const float2* centroids, int* labels, int n, int k) {
  extern __shared__ float2 means[];
  for (int c = threadIdx.x; c < k; c += blockDim.x) means[c] = centroids[c];
  __syncthreads();
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= n) return;
  const float2 point = points[p];
  float best = FLT_MAX;
  int label = 0;
  for (int c = 0; c < k; ++c) {
    const float dx = point.x - means[c].x, dy = point.y - means[c].y;
    if (dx * dx + dy * dy < best) best = dx * dx + dy * dy, label = c;
  }
  labels[p] = label;
}

__global__ void accumulate(const float* points, const int* labels, float* sums, int* sizes, int n, int dims) {
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= n) return;
  const int label = labels[p];
  for (int d = 0; d < dims; ++d) atomicAdd(&sums[label * dims + d], points[p * dims + d]);
  atomicAdd(&sizes[label], 1);
}

__global__ void mean_per_cluster(const float* points, const int* labels, float* means, int n) {
  float sum = 0;
  int size = 0;
  for (int p = 0; p < n; ++p)
    if (labels[p] == blockIdx.x) sum += points[p * blockDim.x + threadIdx.x], ++size;
  means[blockIdx.x * blockDim.x + threadIdx.x] = sum / max(size, 1);
}

int main() {
  const int n = 100000, dims = 32, k = 20, many = 10000000, grid = (n + 255) / 256;
  Buffer<float> points(random_values<float>(2 * many, 4096, 0.01)), centroids(random_values<float>(1024, 4096, 0.01));
  Buffer<double> precise(random_values<double>(7 * 300000, 4096, 0.01));
  Buffer<int> labels(many), known(random_values<int>(n, k)), sizes(k);
  Buffer<float> sums(k * dims);
  const auto *plane = (const float2*)points.data, *plane_means = (const float2*)centroids.data;
  time_launch("point-major", [&] { assign<float, true><<<grid, 256>>>(points, centroids, labels, n, dims, k); });
  time_launch("feature-major", [&] { assign<float, false><<<grid, 256>>>(points, centroids, labels, n, dims, k); });
  time_launch("double-7-dims", [&] { assign<double, true><<<2344, 128>>>(precise, precise, labels, 300000, 7, 10); });
  time_launch("plane-4-means", [&] { assign_plane<<<9766, 1024, 32>>>(plane, plane_means, labels, many, 4); });
  time_launch("plane-500-means", [&] { assign_plane<<<782, 256, 4000>>>(plane, plane_means, labels, 2 * n, 500); });
  time_launch("update-atomics", [&] { accumulate<<<grid, 256>>>(points, known, sums, sizes, n, dims); });
  time_launch("update-block-per-cluster", [&] { mean_per_cluster<<<k, dims>>>(points, known, sums, 20000); });
  return 0;
}

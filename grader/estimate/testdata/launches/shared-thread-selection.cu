// Compares per-thread selection and sorting in private arrays: top-k, medians, and three small sorts.
#include "timing.h"

// Sample s of series t is at s * n + t.
template <int K>
__global__ void top_k_bubble(const float* in, float* out, int n, int samples) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  float best[K];
#pragma unroll
  for (int k = 0; k < K; k++) best[k] = -1.0f;
  for (int s = 0; s < samples; s++) {
    float v = in[s * n + t];
#pragma unroll
    for (int k = 0; k < K; k++) {
      float larger = fmaxf(v, best[k]);
      v = fminf(v, best[k]);
      best[k] = larger;
    }
  }
#pragma unroll
  for (int k = 0; k < K; k++) out[k * n + t] = best[k];
}

__global__ void nearest_k(const float2* queries, const float2* points, int* out, int n, int m, int k) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  float dist[20];
  int who[20];
  for (int j = 0; j < k; j++) {
    dist[j] = 1e30f;
    who[j] = -1;
  }
  float2 q = queries[t];
  for (int p = 0; p < m; p++) {
    float dx = points[p].x - q.x, dy = points[p].y - q.y;
    float d = dx * dx + dy * dy;
    if (d >= dist[k - 1]) continue;
    int j = k - 1;
    while (j > 0 && dist[j - 1] > d) {
      dist[j] = dist[j - 1];
      who[j] = who[j - 1];
      j--;
    }
    dist[j] = d;
    who[j] = p;
  }
  for (int j = 0; j < k; j++) out[t * k + j] = who[j];
}

__global__ void median_of_eleven(const float* in, float* out, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  float a[11];
  for (int i = 0; i < 11; i++) a[i] = in[i * n + t];
  for (int pass = 0; pass < 6; pass++)
    for (int i = 0; i < 10 - pass; i++)
      if (a[i] > a[i + 1]) {
        float held = a[i];
        a[i] = a[i + 1];
        a[i + 1] = held;
      }
  out[t] = a[5];
}

__global__ void selection_sort(const float* in, float* out, int n, int length) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  float a[32];
  for (int i = 0; i < length; i++) a[i] = in[i * n + t];
  for (int i = 0; i + 1 < length; i++) {
    int least = i;
    for (int j = i + 1; j < length; j++)
      if (a[j] < a[least]) least = j;
    float held = a[i];
    a[i] = a[least];
    a[least] = held;
  }
  for (int i = 0; i < length; i++) out[i * n + t] = a[i];
}

__device__ void sift_down(float* heap, int root, int size) {
  float v = heap[root];
  for (int child = 2 * root + 1; child < size; child = 2 * root + 1) {
    if (child + 1 < size && heap[child + 1] > heap[child]) child++;
    if (heap[child] <= v) break;
    heap[root] = heap[child];
    root = child;
  }
  heap[root] = v;
}

__global__ void heap_sort(const float* in, float* out, int n, int length) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  float heap[96];
  for (int i = 0; i < length; i++) heap[i] = in[i * n + t];
  for (int i = length / 2 - 1; i >= 0; i--) sift_down(heap, i, length);
  for (int last = length - 1; last >= 0; last--) {
    out[last * n + t] = heap[0];
    heap[0] = heap[last];
    sift_down(heap, 0, last);
  }
}

__global__ void rank_sort(const float* in, float* out, int n) {
  const int L = 12;
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  float a[L], sorted[L];
  for (int i = 0; i < L; i++) a[i] = in[i * n + t];
  for (int i = 0; i < L; i++) {
    int rank = 0;
    for (int j = 0; j < L; j++) rank += j < i ? a[j] <= a[i] : a[j] < a[i];
    sorted[rank] = a[i];
  }
  for (int i = 0; i < L; i++) out[i * n + t] = sorted[i];
}

int main() {
  const int N = 6600000;
  Buffer<float> in(random_values<float>(N, 100000, 0.001)), out(N);
  Buffer<int> neighbours(16384 * 10);
  const float2* xy = (const float2*)in.data;

  time_launch("top-6-of-96", [&] { top_k_bubble<6><<<256, 256>>>(in, out, 65536, 96); });
  time_launch("nearest-10-of-150", [&] { nearest_k<<<128, 128>>>(xy, xy + 20000, neighbours, 16384, 150, 10); });
  time_launch("median-of-11", [&] { median_of_eleven<<<2344, 256>>>(in, out, 600000); });
  time_launch("selection-sort-24", [&] { selection_sort<<<391, 128>>>(in, out, 50000, 24); });
  time_launch("heap-sort-20", [&] { heap_sort<<<235, 256>>>(in, out, 60000, 20); });
  time_launch("heap-sort-90", [&] { heap_sort<<<160, 64>>>(in, out, 10240, 90); });
  time_launch("rank-sort-12", [&] { rank_sort<<<1172, 256>>>(in, out, 300000); });
  return 0;
}

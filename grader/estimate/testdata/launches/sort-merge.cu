// Compares merge passes: a thread for each pair of runs, a search for each element, and merge paths.
#include "timing.h"

__device__ void mergeInto(const int* a, int na, const int* b, int nb, int* c, int count) {
  int i = 0, j = 0;
  for (int k = 0; k < count; k++) {
    if (j >= nb || (i < na && a[i] <= b[j])) c[k] = a[i++];
    else c[k] = b[j++];
  }
}

// How many of the first k outputs come from a.
__device__ int coRank(int k, const int* a, int na, const int* b, int nb) {
  int lo = max(0, k - nb), hi = min(k, na);
  while (lo < hi) {
    int mid = (lo + hi) / 2;
    if (a[mid] <= b[k - mid - 1]) lo = mid + 1;
    else hi = mid;
  }
  return lo;
}

__global__ void mergeRuns(const int* in, int* out, int n, int run) {
  int start = (blockIdx.x * blockDim.x + threadIdx.x) * 2 * run;
  if (start < n) mergeInto(in + start, run, in + start + run, run, out + start, 2 * run);
}

__global__ void mergeBySearch(const int* in, int* out, int run) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, which = i / run, key = in[i];
  const int* other = in + (which ^ 1) * run;
  int lo = 0, hi = run;
  while (lo < hi) {
    int mid = (lo + hi) / 2;
    if (which & 1 ? other[mid] <= key : other[mid] < key) lo = mid + 1;
    else hi = mid;
  }
  out[(which & ~1) * run + i % run + lo] = key;
}

__global__ void mergePath(const int* a, const int* b, int* c, int half, int each) {
  int k = (blockIdx.x * blockDim.x + threadIdx.x) * each;
  if (k >= 2 * half) return;
  int i = coRank(k, a, half, b, half), j = k - i;
  mergeInto(a + i, half - i, b + j, half - j, c + k, min(each, 2 * half - k));
}

constexpr int THREADS = 128, EACH = 15, TILE = THREADS * EACH;

__global__ void mergeTiled(const int* a, const int* b, int* c, int half) {
  __shared__ int source[TILE], merged[TILE], ends[2];
  int first = blockIdx.x * TILE, t = threadIdx.x;
  if (t < 2) ends[t] = coRank(first + t * TILE, a, half, b, half);
  __syncthreads();
  int na = ends[1] - ends[0], nb = TILE - na;
  for (int k = t; k < TILE; k += THREADS) source[k] = k < na ? a[ends[0] + k] : b[first - ends[0] + k - na];
  __syncthreads();
  int i = coRank(t * EACH, source, na, source + na, nb), j = t * EACH - i;
  mergeInto(source + i, na - i, source + na + j, nb - j, merged + t * EACH, EACH);
  __syncthreads();
  for (int k = t; k < TILE; k += THREADS) c[first + k] = merged[k];
}

static std::vector<int> sortedRuns(int n, int run) {
  std::vector<int> v = random_values<int>(n, 100);
  for (int i = 0; i < n; i++)
    if (i % run) v[i] += v[i - 1];
  return v;
}

int main() {
  const int n = 1 << 21, half = TILE * 2500;
  Buffer<int> runs8(sortedRuns(n, 8)), runs2048(sortedRuns(n, 2048));
  Buffer<int> a(sortedRuns(half, half)), b(sortedRuns(half, half)), out(2 * half);
  time_launch("thread-runs-8", [&] { mergeRuns<<<n / 16 / 256, 256>>>(runs8, out, n, 8); });
  time_launch("thread-runs-2048", [&] { mergeRuns<<<8, 64>>>(runs2048, out, n, 2048); });
  time_launch("search-runs-2048", [&] { mergeBySearch<<<n / 256, 256>>>(runs2048, out, 2048); });
  time_launch("path-1-each", [&] { mergePath<<<3907, 256>>>(a, b, out, 500000, 1); });
  time_launch("path-8-each", [&] { mergePath<<<1954, 256>>>(a, b, out, 2000000, 8); });
  time_launch("path-100-each", [&] { mergePath<<<750, 128>>>(a, b, out, half, 100); });
  time_launch("path-tiled", [&] { mergeTiled<<<2 * half / TILE, THREADS>>>(a, b, out, half); });
  return 0;
}

// Compares dynamic programs: Floyd-Warshall steps plain and blocked, edit distances, and knapsack rows.
#include "timing.h"

__global__ void floydStep(const int* dist, int* next, int n, int k) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) next[i * n + j] = min(dist[i * n + j], dist[i * n + k] + dist[k * n + j]);
}

__global__ void floydBlocked(const int* dist, int* next, int n, int pivot) {
  __shared__ int toPivot[32][32], fromPivot[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, j = blockIdx.x * 32 + tx, i = blockIdx.y * 32 + ty;
  toPivot[ty][tx] = dist[i * n + pivot * 32 + tx];
  fromPivot[ty][tx] = dist[(pivot * 32 + ty) * n + j];
  __syncthreads();
  int best = dist[i * n + j];
  for (int k = 0; k < 32; k++) best = min(best, toPivot[ty][k] + fromPivot[k][tx]);
  next[i * n + j] = best;
}

const int WORD = 40;

__global__ void editPerThread(const char* words, const char* query, int* result, int count) {
  int w = blockIdx.x * blockDim.x + threadIdx.x;
  if (w >= count) return;
  int row[WORD + 1], length = 20 + w * 7 % 21;
  for (int j = 0; j <= length; j++) row[j] = j;
  for (int i = 1; i <= 30; i++) {
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= length; j++) {
      int cost = diagonal + (query[i - 1] != words[w * WORD + j - 1]);
      diagonal = row[j];
      row[j] = min(cost, min(row[j], row[j - 1]) + 1);
    }
  }
  result[w] = row[length];
}

// One block for each pair of strings; thread t owns row t + 1.
__global__ void editWavefront(const char* a, const char* b, int* result) {
  __shared__ int wave[3][1025];
  int n = blockDim.x, i = threadIdx.x + 1;
  char mine = a[blockIdx.x * n + i - 1];
  for (int d = 0; d <= 2 * n; d++) {
    int *now = wave[d % 3], *last = wave[(d + 2) % 3], *older = wave[(d + 1) % 3], j = d - i;
    if (i == 1) now[0] = d;
    if (j == 0) now[i] = i;
    if (j >= 1 && j <= n)
      now[i] = min(older[i - 1] + (mine != b[blockIdx.x * n + j - 1]), min(last[i - 1], last[i]) + 1);
    __syncthreads();
  }
  if (i == n) result[blockIdx.x] = wave[2 * n % 3][n];
}

__global__ void knapsackOneBlock(const int* items, int count, int* table, int capacity) {
  for (int k = 0; k < count; k++) {
    const int* above = table + k * capacity;
    int weight = items[2 * k], worth = items[2 * k + 1];
    for (int c = threadIdx.x; c < capacity; c += blockDim.x)
      table[(k + 1) * capacity + c] = c < weight ? above[c] : max(above[c], above[c - weight] + worth);
    __syncthreads();
  }
}

int main() {
  Buffer<int> dist(random_values<int>(3600 * 3600, 1000)), next(3600 * 3600), result(20000), table(301 * 10000);
  Buffer<char> a(random_values<char>(20000 * WORD, 4)), b(random_values<char>(20000 * WORD, 4));
  time_launch("floyd-3600", [&] { floydStep<<<dim3(225, 225), dim3(16, 16)>>>(dist, next, 3600, 77); });
  time_launch("floyd-1600-rows-of-64", [&] { floydStep<<<dim3(25, 1600), 64>>>(dist, next, 1600, 77); });
  time_launch("floyd-blocked-2048", [&] { floydBlocked<<<dim3(64, 64), dim3(32, 32)>>>(dist, next, 2048, 3); });
  time_launch("edit-per-thread", [&] { editPerThread<<<157, 128>>>(a, b, result, 20000); });
  time_launch("edit-wavefront-one-pair", [&] { editWavefront<<<1, 1000>>>(a, b, result); });
  time_launch("edit-wavefront-400-pairs", [&] { editWavefront<<<400, 150>>>(a, b, result); });
  time_launch("knapsack-one-block", [&] { knapsackOneBlock<<<1, 1024>>>(dist, 300, table, 10000); });
  return 0;
}

// Compares arrays private to a thread: best-of lists, counts, stacks, shuffles, rows of a table and small matrices.
#include "timing.h"

template <int K>
__global__ void smallest(const float* values, float* out, int length) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
  float best[K];
  for (int k = 0; k < K; k++) best[k] = 1e30f;
  for (int i = 0; i < length; i++) {
    float v = values[i * threads + t];
    if (v >= best[K - 1]) continue;
    int k = K - 1;
    for (; k > 0 && best[k - 1] > v; k--) best[k] = best[k - 1];
    best[k] = v;
  }
  out[t] = best[K - 1];
}

__global__ void commonest(const unsigned char* samples, int* mode, int length) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x, counts[64] = {}, top = 0;
  for (int i = 0; i < length; i++) counts[samples[i * threads + t] % 64]++;
  for (int b = 1; b < 64; b++)
    if (counts[b] > counts[top]) top = b;
  mode[t] = top;
}

__global__ void larger_before(const float* prices, int* depths, int days) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x, size = 0, total = 0;
  float stack[48];
  for (int day = 0; day < days; day++) {
    float price = prices[day * threads + t];
    while (size > 0 && stack[size - 1] <= price) size--;
    total += size;
    stack[size++] = price;
  }
  depths[t] = total;
}

__global__ void deal(int* unmoved) {
  unsigned t = blockIdx.x * blockDim.x + threadIdx.x, state = t * 2654435761u + 1;
  unsigned char deck[52];
  for (int i = 0; i < 52; i++) deck[i] = i;
  for (int i = 51; i > 0; i--) {
    state = state * 1664525 + 1013904223;
    int j = (state >> 8) % (i + 1);
    unsigned char card = deck[i];
    deck[i] = deck[j];
    deck[j] = card;
  }
  int same = 0;
  for (int i = 0; i < 52; i++) same += deck[i] == i;
  unmoved[t] = same;
}

__global__ void knapsack(const unsigned char* items, int* worth, int count, int capacity) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, best[201];
  for (int c = 0; c <= capacity; c++) best[c] = 0;
  for (int i = 0; i < count; i++) {
    int weight = 1 + items[2 * (t * count + i)] % 32, value = items[2 * (t * count + i) + 1];
    for (int c = capacity; c >= weight; c--) best[c] = max(best[c], best[c - weight] + value);
  }
  worth[t] = best[capacity];
}

__global__ void determinant(const float* matrices, float* out, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
  float m[8][8], product = 1;
  for (int r = 0; r < n; r++)
    for (int c = 0; c < n; c++) m[r][c] = matrices[(r * n + c) * threads + t] + (r == c ? n : 0);
  for (int p = 0; p < n; p++) {
    product *= m[p][p];
    for (int r = p + 1; r < n; r++) {
      float factor = m[r][p] / m[p][p];
      for (int c = p + 1; c < n; c++) m[r][c] -= factor * m[p][c];
    }
  }
  out[t] = product;
}

int main() {
  Buffer<float> values(random_values<float>(6000000, 100000, 1e-5)), out(1 << 19);
  Buffer<unsigned char> bytes(random_values<unsigned char>(6000000, 256));
  Buffer<int> answers(1 << 19);
  time_launch("smallest-4", [&] { smallest<4><<<200, 256>>>(values, out, 100); });
  time_launch("smallest-20", [&] { smallest<20><<<80, 128>>>(values, out, 100); });
  time_launch("commonest-of-64", [&] { commonest<<<200, 256>>>(bytes, answers, 100); });
  time_launch("stack", [&] { larger_before<<<300, 256>>>(values, answers, 48); });
  time_launch("deal-cards", [&] { deal<<<400, 256>>>(answers); });
  time_launch("knapsack", [&] { knapsack<<<100, 64>>>(bytes, answers, 10, 200); });
  time_launch("determinant-7x7", [&] { determinant<<<500, 128>>>(values, out, 7); });
  return 0;
}

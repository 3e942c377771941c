// Compares per-thread scratch tables: counters, stacks, and rows of small dynamic programs.
#include "timing.h"

template <int BINS, class Count>
__global__ void most_common(const unsigned char* data, int* mode, int n, int samples) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < n) {
    Count count[BINS] = {};
    for (int s = 0; s < samples; ++s) ++count[data[s * n + id] % BINS];
    int winner = 0, most = 0;
    for (int b = 0; b < BINS; ++b)
      if (count[b] > most) most = count[b], winner = b;
    mode[id] = winner;
  }
}

// The stock span: how many days back the price was no higher than today's.
__global__ void longest_span(const unsigned char* price, int* longest, int n, int days) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= n) return;
  struct Entry { int day, price; } stack[64];
  int top = 0, answer = 0;
  for (int day = 0; day < days; ++day) {
    int p = price[day * n + id];
    while (top > 0 && stack[top - 1].price <= p) --top;
    answer = max(answer, top == 0 ? day + 1 : day - stack[top - 1].day);
    stack[top++] = {day, p};
  }
  longest[id] = answer;
}

// Every thread runs the same postfix program on its own x.
__global__ void run_postfix(const int* code, int length, const float* xs, float* ys, int n) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= n) return;
  float stack[16], x = xs[id];
  int sp = 0;
  for (int pc = 0; pc < length; ++pc) {
    switch (code[pc]) {
      case 0: stack[sp++] = x; break;
      case 1: stack[sp++] = 0.25f; break;
      case 2: --sp; stack[sp - 1] += stack[sp]; break;
      default: --sp; stack[sp - 1] *= stack[sp]; break;
    }
  }
  ys[id] = stack[0];
}

__global__ void knapsack(const unsigned char* data, int* result, int n, int items, int capacity) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= n) return;
  int best[129];
  for (int c = 0; c <= capacity; ++c) best[c] = 0;
  for (int i = 0; i < items; ++i) {
    int weight = 1 + data[2 * i * n + id] % 24, value = data[(2 * i + 1) * n + id];
    for (int c = capacity; c >= weight; --c) best[c] = max(best[c], best[c - weight] + value);
  }
  result[id] = best[capacity];
}

__global__ void common_subsequence(const unsigned char* text, int* result, int n, int la, int lb) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= n) return;
  short rows[2][33];
  char b[32];
  for (int j = 0; j < lb; ++j) b[j] = text[(la + j) * n + id] & 3;
  for (int j = 0; j <= lb; ++j) rows[0][j] = 0;
  rows[1][0] = 0;
  for (int i = 1; i <= la; ++i) {
    char a = text[(i - 1) * n + id] & 3;
    int now = i & 1, before = now ^ 1;
    for (int j = 1; j <= lb; ++j)
      rows[now][j] = a == b[j - 1] ? rows[before][j - 1] + 1 : max(rows[before][j], rows[now][j - 1]);
  }
  result[id] = rows[la & 1][lb];
}

__global__ void binomial_tree(const float* spot, float* price, int n, int steps) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= n) return;
  float value[65];
  float s = spot[id];
  for (int j = 0; j <= steps; ++j, s *= 1.02f) value[j] = fmaxf(s - 0.6f, 0.0f);
  for (int level = steps; level > 0; --level)
    for (int j = 0; j < level; ++j) value[j] = 0.51f * value[j + 1] + 0.488f * value[j];
  price[id] = value[0];
}

int main() {
  Buffer<unsigned char> bytes(random_values<unsigned char>(8000000, 256));
  Buffer<float> x(random_values<float>(200000, 1000, 0.001)), y(200000);
  Buffer<int> result(200000);
  std::vector<int> program = {0};
  for (int i = 0; i < 6; ++i) program.insert(program.end(), {0, 1, 0, 2, 3, 1, 3, 2});
  Buffer<int> code(program);

  time_launch("mode-12-int-bins", [&] { most_common<12, int><<<274, 256>>>(bytes, result, 70000, 64); });
  time_launch("mode-256-short-bins", [&] { most_common<256, unsigned short><<<188, 128>>>(bytes, result, 24000, 120); });
  time_launch("span-stack-60", [&] { longest_span<<<141, 256>>>(bytes, result, 36000, 60); });
  time_launch("postfix-49-ops", [&] { run_postfix<<<782, 256>>>(code, (int)code.size, x, y, 200000); });
  time_launch("knapsack-12-by-120", [&] { knapsack<<<79, 128>>>(bytes, result, 10000, 12, 120); });
  time_launch("subsequence-20-by-28", [&] { common_subsequence<<<175, 96>>>(bytes, result, 16800, 20, 28); });
  time_launch("binomial-48-steps", [&] { binomial_tree<<<188, 128>>>(x, y, 24000, 48); });
  return 0;
}

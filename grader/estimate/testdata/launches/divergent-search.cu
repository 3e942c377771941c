// Compares searches that stop early: binary search, decision trees, text matching and a bytecode loop.
#include "timing.h"

__global__ void lower_bound(const int* sorted, int size, const int* queries, int* found) {
  int q = blockIdx.x * blockDim.x + threadIdx.x, key = queries[q] % (3 * size), lo = 0, hi = size;
  while (lo < hi) {
    int mid = lo + (hi - lo) / 2, v = sorted[mid];
    if (v == key) {
      lo = mid;
      break;
    }
    if (v < key) lo = mid + 1;
    else hi = mid;
  }
  found[q] = lo;
}

struct Node {
  int feature;  // Negative in a leaf.
  int threshold;
};

__global__ void forest(const Node* nodes, int trees, const int* samples, int* votes) {
  int s = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (int t = 0; t < trees; t++) {
    const Node* tree = nodes + t * 2048;
    int at = 1;
    while (tree[at].feature >= 0) at = 2 * at + (samples[s * 16 + tree[at].feature] > tree[at].threshold);
    sum += tree[at].threshold & 1;
  }
  votes[s] = sum;
}

__global__ void match(const char* text, int length, const char* pattern, int m, int* hits) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + m > length) return;
  int k = 0;
  while (k < m && text[i + k] == pattern[k]) k++;
  if (k == m) atomicAdd(hits, 1);
}

__global__ void interpret(const char* code, int spacing, int length, int* out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned a = t, b = 7;
  for (int pc = 0; pc < length; pc++) {
    switch (code[t * spacing + pc]) {
      case 0: a += b; break;
      case 1: b = b * a + 1; break;
      case 2: a /= (b & 15) + 1; break;
      case 3: pc += a & 1; break;
    }
  }
  out[t] = a ^ b;
}

int main() {
  const int size = 20000000, letters = 6000000;
  std::vector<int> sorted(size);
  for (int i = 0; i < size; i++) sorted[i] = 3 * i + next_random() % 3;
  std::vector<Node> nodes(30 * 2048);
  for (size_t i = 0; i < nodes.size(); i++) {
    bool leaf = i % 2048 >= 1024 || (i % 2048 > 7 && next_random() % 5 == 0);
    nodes[i] = {leaf ? -1 : int(next_random() % 16), int(next_random() % (1 << 30))};
  }
  Buffer<int> table(sorted), queries(random_values<int>(1 << 20, 1 << 30)), out(1 << 20);
  Buffer<Node> trees(nodes);
  Buffer<char> dna(random_values<char>(letters, 4)), prose(random_values<char>(letters, 26));
  time_launch("binary-4096", [&] { lower_bound<<<4096, 256>>>(table, 4096, queries, out); });
  time_launch("binary-20M", [&] { lower_bound<<<2048, 256>>>(table, size, queries, out); });
  time_launch("forest", [&] { forest<<<500, 128>>>(trees, 30, queries, out); });
  time_launch("match-dna", [&] { match<<<letters / 240, 240>>>(dna, letters, dna + 1000, 12, out); });
  time_launch("match-prose", [&] { match<<<letters / 240, 240>>>(prose, letters, prose + 1000, 12, out); });
  time_launch("same-bytecode", [&] { interpret<<<200, 128>>>(dna, 0, 200, out); });
  time_launch("own-bytecode", [&] { interpret<<<200, 128>>>(dna, 200, 200, out); });
  return 0;
}

// Compares loops whose lengths differ by lane: walks, photons, Newton's fractal, trees, matches and runs.
#include "timing.h"

__device__ float uniform(unsigned& state) {
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return (state >> 8) * (1.0f / 16777216);
}

__global__ void gamblers_ruin(const unsigned* seeds, int* rounds, int stake) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, money = stake, played = 0;
  unsigned state = seeds[i] | 1;
  while (money > 0 && money < 2 * stake) {
    money += uniform(state) < 0.49f ? 1 : -1;
    played++;
  }
  rounds[i] = played;
}

__global__ void photons(const unsigned* seeds, int* fate) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, bounces = 0;
  unsigned state = seeds[i] | 1;
  float depth = 0, direction = 1;
  while (true) {
    depth -= direction * logf(1 - uniform(state));
    if (depth < 0 || depth > 6) break;
    float event = uniform(state);
    if (event < 0.1f) break;
    if (event < 0.5f) direction = 2 * uniform(state) - 1;
    else direction = cosf(acosf(direction) + 0.4f * (uniform(state) - 0.5f));
    direction = fminf(1, fmaxf(-1, direction));
    bounces++;
  }
  fate[i] = bounces;
}

__global__ void newton_fractal(int* steps, int side) {
  int px = blockIdx.x * blockDim.x + threadIdx.x, py = blockIdx.y * blockDim.y + threadIdx.y, n = 0;
  float x = (px + 0.5f) * 4 / side - 2, y = (py + 0.5f) * 4 / side - 2;
  for (; n < 50; n++) {
    float a = x * x - y * y, b = 2 * x * y, norm = 3 * (a * a + b * b) + 1e-9f;
    float dx = a / norm - x / 3, dy = -b / norm - y / 3;
    x += dx;
    y += dy;
    if (dx * dx + dy * dy < 1e-8f) break;
  }
  steps[py * side + px] = n;
}

struct Node {
  int feature;
  float threshold;
  int left, right;
};

__global__ void forest(const Node* nodes, const int* roots, int trees, const float* samples, int* votes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, yes = 0;
  for (int t = 0; t < trees; t++) {
    Node node = nodes[roots[t]];
    while (node.feature >= 0) node = nodes[samples[i * 16 + node.feature] < node.threshold ? node.left : node.right];
    yes += node.threshold > 0.5f;
  }
  votes[i] = yes;
}

__global__ void match(const char* text, const char* pattern, int length, int* matched) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, k = 0;
  while (k < length && text[i + k] == pattern[k]) k++;
  matched[i] = k == length;
}

__global__ void expand_runs(const int* starts, int* out) {
  int run = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = starts[run], end = starts[run + 1]; i < end; i++) out[i] = run;
}

static int grow(std::vector<Node>& nodes, int depth) {
  Node node{-1, next_random() % 1000 * 0.001f, 0, 0};
  if (depth < 3 || (depth < 14 && next_random() % 5)) {
    node.feature = next_random() % 16;
    node.left = grow(nodes, depth + 1);
    node.right = grow(nodes, depth + 1);
  }
  nodes.push_back(node);
  return nodes.size() - 1;
}

int main() {
  std::vector<Node> grown;
  std::vector<int> tops, runs{0};
  for (int t = 0; t < 20; t++) tops.push_back(grow(grown, 0));
  for (int r = 0; r < 256000; r++) runs.push_back(runs.back() + 1 + next_random() % (next_random() % 16 ? 12 : 200));
  Buffer<Node> nodes(grown);
  Buffer<unsigned> seeds(random_values<unsigned>(1 << 19, ~0u));
  Buffer<int> roots(tops), starts(runs), out(6000000);
  Buffer<float> samples(random_values<float>(102400 * 16, 1000, 0.001));
  Buffer<char> text(random_values<char>(5120012, 4)), pattern(random_values<char>(12, 4));
  time_launch("ruin-stake-8", [&] { gamblers_ruin<<<800, 256>>>(seeds, out, 8); });
  time_launch("ruin-stake-40-few", [&] { gamblers_ruin<<<100, 64>>>(seeds, out, 40); });
  time_launch("photons", [&] { photons<<<1600, 128>>>(seeds, out); });
  time_launch("newton-fractal", [&] { newton_fractal<<<dim3(64, 64), dim3(16, 16)>>>(out, 1024); });
  time_launch("forest", [&] { forest<<<400, 256>>>(nodes, roots, 20, samples, out); });
  time_launch("match-dna", [&] { match<<<20000, 256>>>(text, pattern, 12, out); });
  time_launch("expand-runs", [&] { expand_runs<<<1000, 256>>>(starts, out); });
  return 0;
}

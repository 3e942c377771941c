// Compares random number generators in Monte Carlo loops, with the state in registers or in memory.
#include "timing.h"

struct Lcg {
  uint32_t s;
  __device__ explicit Lcg(uint32_t seed) : s(seed) {}
  __device__ uint32_t next() { return s = s * 1664525u + 1013904223u; }
};

struct Xorshift {
  uint32_t s;
  __device__ explicit Xorshift(uint32_t seed) : s(seed | 1) {}
  __device__ uint32_t next() {
    s ^= s << 13;
    s ^= s >> 17;
    return s ^= s << 5;
  }
};

struct SplitMix {
  uint64_t s;
  __device__ explicit SplitMix(uint32_t seed) : s(seed) {}
  __device__ uint32_t next() {
    uint64_t z = s += 0x9e3779b97f4a7c15ull;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ull;
    z = (z ^ z >> 27) * 0x94d049bb133111ebull;
    return z >> 32;
  }
};

struct Philox2 {
  uint32_t key, counter = 0;
  __device__ explicit Philox2(uint32_t seed) : key(seed) {}
  __device__ uint32_t next() {
    uint32_t a = counter++, b = 0;
    for (uint32_t round = 0; round < 10; ++round) {
      uint32_t high = __umulhi(a, 0xd256d193u), low = a * 0xd256d193u;
      a = high ^ b ^ (key + round * 0x9e3779b9u);
      b = low;
    }
    return a;
  }
};

__device__ float unit(uint32_t bits) { return ((bits >> 8) + 1) * 0x1p-24f; }

template <class Generator>
__global__ void darts(const uint32_t* seeds, int throws, int* hits) {
  int id = blockIdx.x * blockDim.x + threadIdx.x, inside = 0;
  Generator g(seeds[id]);
  for (int t = 0; t < throws; ++t) {
    float x = unit(g.next()), y = unit(g.next());
    inside += x * x + y * y <= 1.f;
  }
  hits[id] = inside;
}

__global__ void fill_from_stored_state(uint32_t* states, float* out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = id; i < n; i += gridDim.x * blockDim.x) {
    states[id] = states[id] * 1664525u + 1013904223u;
    out[i] = unit(states[id]);
  }
}

__global__ void option_paths(const uint32_t* seeds, int days, float* payoff) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  Xorshift g(seeds[id]);
  float price = 100.f;
  for (int d = 0; d < days; ++d) {
    float radius = sqrtf(-2.f * logf(unit(g.next())));
    price *= expf(0.0001f + 0.0126f * radius * cospif(2.f * unit(g.next())));
  }
  payoff[id] = fmaxf(price - 105.f, 0.f);
}

int main() {
  const int threads = 1 << 18, n = 25000000;
  Buffer<uint32_t> seeds(random_values<uint32_t>(threads, 0xffffffffu));
  Buffer<int> hits(threads);
  Buffer<float> out(n);

  time_launch("lcg", [&] { darts<Lcg><<<1024, 256>>>(seeds, 200, hits); });
  time_launch("xorshift", [&] { darts<Xorshift><<<1024, 256>>>(seeds, 128, hits); });
  time_launch("xorshift-8-blocks", [&] { darts<Xorshift><<<8, 256>>>(seeds, 10000, hits); });
  time_launch("splitmix64", [&] { darts<SplitMix><<<512, 512>>>(seeds, 60, hits); });
  time_launch("philox", [&] { darts<Philox2><<<2048, 128>>>(seeds, 40, hits); });
  time_launch("fill-stored-state", [&] { fill_from_stored_state<<<256, 256>>>(seeds, out, n); });
  time_launch("option-paths", [&] { option_paths<<<391, 256>>>(seeds, 63, out); });
  return 0;
}

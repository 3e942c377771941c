#include <random>

#include "simulated_gpu/test_kernel.h"

namespace grader {
namespace {

std::string verdict(const std::string& source, uint32_t blocks, uint32_t threads,
                    Build build = Build::kAsWritten) {
  TestKernel kernel(source, build);
  return findings_of(kernel.run(blocks, threads, kernel.zeros(4096)));
}

void check_clean(const std::string& source, uint32_t blocks, uint32_t threads) {
  for (const Build build : kBothBuilds) CHECK(verdict(source, blocks, threads, build) == "");
}

TEST_CASE("a missing barrier is found though the output is right") {
  CHECK(verdict(R"(
__global__ void k(int* out) {
  __shared__ int seven;
  if (threadIdx.x == 0) seven = 7;
  out[threadIdx.x] = seven;
})",
                1, 64) == "race 3 4");
}

TEST_CASE("a missing second barrier is found on data that never changes") {
  CHECK(verdict(R"(
__global__ void k(int* data) {
  __shared__ int tile[64];
  int sum = 0;
  for (int step = 0; step < 2; ++step) {
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    sum += tile[63 - threadIdx.x];
  }
  data[64 + threadIdx.x] = sum;
})",
                1, 64) == "race 5 7");
}

TEST_CASE("a load that the optimiser hoists is no race") {
  check_clean(R"(
__global__ void k(int* out) {
  __shared__ int s[64];
  int t = threadIdx.x;
  s[t] = out[t] + t;
  int v = t == 0 ? s[0] : 0;
  __syncthreads();
  out[t] = v + s[63 - t];
})",
              1, 64);
}

TEST_CASE("nor is one that it hoists out of a condition") {
  check_clean(R"(
__global__ void k(int* out) {
  __shared__ int s[64];
  int t = threadIdx.x;
  s[t] = out[t] + t;
  if (t == out[64] && s[0] < 5) out[65] = 1;
  __syncthreads();
  out[t] = s[63 - t];
})",
              1, 64);
}

TEST_CASE("threads may store one value and each read it back") {
  check_clean(R"(
__global__ void k(int* out) {
  __shared__ int limit;
  limit = out[0] + 5;
  out[1] = 9;
  out[2 + blockIdx.x * 64 + threadIdx.x] = limit + out[1];
})",
              3, 64);
}

TEST_CASE("__syncwarp orders only the lanes that it names") {
  const std::string source = R"(
__global__ void k(int* out) {
  __shared__ int s[32];
  int t = threadIdx.x;
  s[t] = t;
  __syncwarp(t < 16 ? 0xffffu : 0xffff0000u);
  out[t] = s[t ^ DISTANCE];
})";
  CHECK(verdict("\n#define DISTANCE 8" + source, 1, 32) == "");
  CHECK(verdict("\n#define DISTANCE 16" + source, 1, 32) == "race 5 7");
}

TEST_CASE("the last block may read what the others fenced, and reset its ticket") {
  const std::string source = R"(
__global__ void k(int* data) {
  if (threadIdx.x != 0) return;
  data[2 + blockIdx.x] = blockIdx.x + 1;
  FENCE;
  if (atomicAdd(data, 1) != gridDim.x - 1) return;
  for (int b = 0; b < gridDim.x; ++b) data[1] += data[2 + b];
  data[0] = 0;
})";
  check_clean("\n#define FENCE __threadfence()" + source, 8, 32);
  CHECK(verdict("\n#define FENCE" + source, 8, 32) == "race 4 7");
  CHECK(verdict("\n#define FENCE __threadfence_block()" + source, 8, 32) == "race 4 7");
}

TEST_CASE("adding to a total does not order a read of it after the other blocks") {
  const std::string source = R"(
__global__ void k(int* data) {
  atomicAdd(data, 1);
  __syncthreads();
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) data[1] = data[0];
})";
  for (const Build build : kBothBuilds) CHECK(verdict(source, 4, 1, build) == "race 2 4");
}

TEST_CASE("a look before a compare-and-swap is no race, but a read beside an addition is") {
  check_clean(R"(
__global__ void k(int* most) {
  int mine = (blockIdx.x * 64 + threadIdx.x) * 37 % 101, old = *most;
  for (int assumed = -1; old < mine && old != assumed;) old = atomicCAS(most, assumed = old, mine);
})",
              4, 64);
  CHECK(verdict(R"(
__global__ void k(int* out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, 1);
  if (threadIdx.x == 0) *out = total;
})",
                1, 32) == "race 5 6");
}

TEST_CASE("neighbouring bytes do not race") {
  check_clean(R"(
__global__ void k(int* words) {
  int t = threadIdx.x;
  words[t] = 0;
  __syncthreads();
  reinterpret_cast<char*>(words)[t] = t;
})",
              1, 64);
}

// Each thread follows a script: at each step it does nothing, reads, writes or adds atomically.
constexpr const char* kScripted = R"(
__global__ void k(const int* script, int steps, int barriers, int warp_syncs, int* global,
                  int* out, bool shared) {
  __shared__ int local[1024];
  int threads = gridDim.x * blockDim.x, id = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) local[i] = 0;
  __syncthreads();
  int* memory = shared ? local : global;
  for (int step = 0; step < steps; ++step) {
    int order = script[step * threads + id], *at = memory + order / 4;
    if (order % 4 == 1) sum += *at;
    if (order % 4 == 2) *at = 1000 * (1 + step * threads + id);
    if (order % 4 == 3) atomicAdd(at, 1);
    if (barriers >> step & 1) __syncthreads();
    if (warp_syncs >> step & 1) __syncwarp();
  }
  out[id] = sum;
})";
constexpr int kThreads = 128, kBlockThreads = 64, kSteps = 4;

bool any_pair_races(const std::vector<int>& script, int barriers, int warp_syncs, bool shared) {
  const auto nothing_between = [&](size_t a, size_t b) {
    const bool same_warp = a % kThreads / 32 == b % kThreads / 32;
    const uint32_t steps = (1U << a / kThreads) - (1U << b / kThreads);
    return ((barriers | (same_warp ? warp_syncs : 0)) & steps) == 0;
  };
  for (size_t a = 0; a < script.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      const int use_a = script[a] % 4, use_b = script[b] % 4;
      if (script[a] / 4 != script[b] / 4 || use_a == 0 || use_b == 0 ||
          a % kThreads == b % kThreads)
        continue;
      const bool same_block = a % kThreads / kBlockThreads == b % kThreads / kBlockThreads;
      if ((use_a != use_b || use_a == 2) && (same_block ? nothing_between(a, b) : !shared))
        return true;
    }
  }
  return false;
}

TEST_CASE("the race check agrees with comparing every pair of accesses") {
  TestKernel kernel(kScripted, Build::kOptimised);
  std::mt19937 random(1);
  int racy = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::vector<int> script;
    for (int step = 0; step < kSteps; ++step) {
      const uint32_t use = random() % 4, start = random() % 4 * 256, shape = random() % 8;
      for (uint32_t id = 0; id < kThreads; ++id) {
        const std::array<uint32_t, 4> shapes = {id + 1, id ^ 32, 2 * id, id / 8};
        const bool idle = shape == 7 && random() % 32 != 0;
        script.push_back(idle ? 0 : (start + (shape < 4 ? id : shapes[shape - 4])) * 4 + use);
      }
    }
    const int barriers = static_cast<int>(random() % 8);
    const int warp_syncs = static_cast<int>(random() % 8);
    const bool shared = random() % 2 == 0,
               races = any_pair_races(script, barriers, warp_syncs, shared);
    const LaunchReport report =
        kernel.run(2, kBlockThreads, kernel.buffer(script), kSteps, barriers, warp_syncs,
                   kernel.zeros(1024), kernel.zeros(kThreads), shared);
    CHECK_MESSAGE((report.first_race() != nullptr) == races, "trial ", trial);
    racy += races ? 1 : 0;
  }
  CHECK(racy > 100);
  CHECK(racy < 500);
}

}  // namespace
}  // namespace grader

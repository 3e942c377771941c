#include <numeric>
#include <random>

#include "analysis/access_cost.h"
#include "simulated_gpu/test_kernel.h"

namespace grader {
namespace {

// Idle lanes have index -1. A volatile access takes the simulator's per-lane path.
constexpr const char* kGather = R"(
__global__ void k(const int* index, int rounds, const QUALIFIER TYPE* from, TYPE* out) {
  __shared__ TYPE staged[2048];
  for (int i = threadIdx.x; i < 2048; i += 32) staged[i] = i;
  __syncthreads();
#pragma unroll 1
  for (int at = threadIdx.x; at < 32 * rounds; at += 32) {
    int i = index[at];
    if (i >= 0) out[at] = from[i] + static_cast<QUALIFIER TYPE*>(staged)[i];
  }
})";

std::vector<int> random_warp_indices(std::mt19937& random) {
  const uint32_t start = random() % 512, stride = random() % 34, shape = random() % 5,
                 group = 1U << random() % 5;
  const uint32_t lanes = random() % 2 == 0 ? UINT32_MAX : random() | 1;
  std::vector<int> indices;
  for (uint32_t lane = 0; lane < 32; ++lane) {
    const std::array<uint64_t, 5> shapes = {lane, lane * stride, lane / group * stride,
                                            lane % group, random() % 1500};
    indices.push_back((lanes >> lane & 1) != 0 ? static_cast<int>(start + shapes[shape]) : -1);
  }
  return indices;
}

template <class T>
void check_against_plain_rule(const std::string& type, const std::string& qualifier,
                              Profile profile) {
  constexpr int kRounds = 4000;  // Enough to refill the table of patterns.
  std::mt19937 random(7);
  std::vector<int> indices;
  std::vector<T> from(2048), expected;
  std::iota(from.begin(), from.end(), T{3});
  uint64_t sectors = 0, wavefronts = 0;
  for (int round = 0; round < kRounds; ++round) {
    LaneAddresses access{.bytes = sizeof(T)};
    for (const int index : random_warp_indices(random)) {
      access.lanes |= (index >= 0 ? 1U : 0U) << indices.size() % 32;
      access.addresses[indices.size() % 32] = index * sizeof(T);
      indices.push_back(index);
      expected.push_back(index >= 0 ? static_cast<T>(from[index] + index) : 0);
    }
    sectors += global_cost(access, profile).cost;
    wavefronts += shared_cost(access, AccessKind::kLoad, profile).cost;
  }
  TestKernel kernel("\n#define TYPE " + type + "\n#define QUALIFIER " + qualifier + kGather,
                    Build::kOptimised, {.profile = profile});
  const DeviceAddress out = kernel.buffer(std::vector<T>(indices.size()));
  const LaunchReport report =
      kernel.run(1, 32, kernel.buffer(indices), kRounds, kernel.buffer(from), out);
  CHECK(findings_of(report) == "");
  CHECK(report.counts.global_load.cost - kRounds * (profile == Profile::kModern ? 4 : 2) ==
        sectors);
  CHECK(report.counts.shared_load.cost == wavefronts);
  CHECK((kernel.read<T>(out, indices.size()) == expected));
}

TEST_CASE("remembered patterns give the values and costs of the per-lane rule") {
  check_against_plain_rule<int>("int", "", Profile::kModern);
  check_against_plain_rule<int>("int", "volatile", Profile::kModern);
  check_against_plain_rule<int>("int", "", Profile::kG80);
  check_against_plain_rule<uint8_t>("unsigned char", "", Profile::kModern);
  check_against_plain_rule<int16_t>("short", "", Profile::kGt200);
  check_against_plain_rule<int64_t>("long long", "", Profile::kModern);
}

TEST_CASE("shared loads merge only where they are provably aligned") {
  const auto requests = [](const std::string& row_words, bool merges) {
    TestKernel kernel("\n#define ROW " + row_words + R"(
__global__ void k(float* out) {
  __shared__ float tile[32][ROW];
  for (int i = 0; i < 8; ++i) tile[threadIdx.x][i] = out[i];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 8; ++i) sum += tile[threadIdx.x ^ 1][i];
  out[8 + threadIdx.x] = sum;
})",
                      Build::kOptimised, {.profile = merges ? Profile::kModern : Profile::kGt200});
    return kernel.run(1, 32, kernel.zeros(40)).counts.shared_load.requests;
  };
  CHECK(requests("8", true) == 2);
  CHECK(requests("10", true) == 4);
  CHECK(requests("9", true) == 8);
  CHECK(requests("8", false) == 8);
}

TEST_CASE("the maths library's branches are not the user's, and the user's beside them are") {
  const auto divergent = [](const std::string& expression) {
    TestKernel kernel(
        "\n__global__ void k(float* x) { int t = threadIdx.x; float v = x[t];\nx[t] = " +
            expression + "; }",
        Build::kOptimised);
    std::vector<float> values(32);
    for (int lane = 0; lane < 32; ++lane)
      values[lane] = static_cast<float>((lane - 8) * lane * lane * lane * lane);
    const Counts counts = kernel.run(1, 32, kernel.buffer(values)).counts;
    CHECK(counts.local.requests == 0);
    CHECK(counts.global_load.requests == 1);
    return counts.divergent_branches;
  };
  CHECK(divergent("sinf(v) + powf(v, v) + tanhf(v)") == 0);
  CHECK(divergent("t % 2 ? sinf(v) : powf(v, 1.5f)") == 1);
  CHECK(divergent("v > 0 ? sinf(v) : powf(v, v)") == 1);
  CHECK(divergent("fabsf(v) > 1000 ? sinf(v) : v") == 1);
  CHECK(divergent("[](float x) { while (fabsf(x) > 1) x *= 0.9f; return x; }(v)") > 1);
}

TEST_CASE("depth adds the busiest address's atomics to the busiest warp") {
  TestKernel kernel("\n__global__ void k(int* total) { atomicAdd(total, threadIdx.x); }",
                    Build::kOptimised);
  const LaunchReport report = kernel.run(2, 256, kernel.zeros(1));
  CHECK(report.depth == report.busiest_warp_instructions + 256);
}

TEST_CASE("an mbarrier counts as a barrier where every warp arrives and then waits") {
  const auto barriers_of = [](const std::string& round, Schedule schedule = {}) {
    TestKernel kernel(R"(
#include <cuda/barrier>
#pragma nv_diag_suppress static_var_with_dynamic_init
__global__ void k() {
  __shared__ cuda::barrier<cuda::thread_scope_block> a, b;
  const bool is_first = threadIdx.x < 32;
  if (threadIdx.x == 0) init(&a, 128), init(&b, 128);
  __syncthreads();
  for (int i = 0; i < 10; ++i) { )" +
                          round + " }\n}",
                      Build::kOptimised, {.schedule = schedule});
    const LaunchReport report = kernel.run(2, 128);
    CHECK(findings_of(report) == "");
    return report.counts.barriers / 2 - 1;
  };
  CHECK(barriers_of("__syncthreads();") == 10);
  CHECK(barriers_of("a.arrive_and_wait();") == 10);
  CHECK(barriers_of("a.arrive_and_wait(); b.arrive_and_wait();") == 20);
  CHECK(barriers_of("a.arrive_and_wait();", {.kind = Schedule::Kind::kInterleaved}) == 10);
  CHECK(barriers_of("auto token = b.arrive(); a.arrive_and_wait(); b.wait(std::move(token));") ==
        10);
  // A producer and its consumers, who never all wait at once.
  CHECK(barriers_of("if (is_first) { (void)a.arrive(); b.arrive_and_wait(); }"
                    "else { a.arrive_and_wait(); (void)b.arrive(); }") == 0);
}

TEST_CASE("lanes meet again after a branch that some left by returning") {
  TestKernel kernel(R"(
__global__ void k(int* data) {
  int t = threadIdx.x;
  if (t % 2 == 0) {
    if (data[t] + t == 4) return;
    data[32 + t] = 1;
  }
  data[64 + t] = __activemask();
})");
  const DeviceAddress data = kernel.zeros(96);
  kernel.run(1, 32, data);
  CHECK(kernel.read(data, 96)[64] == ~(1 << 4));
}

TEST_CASE("lanes shuffle with each other from different branches") {
  for (const Build build : kBothBuilds) {
    TestKernel kernel(R"(
__global__ void k(int* data) {
  int t = threadIdx.x;
  if (t % 2 == 0) {
    data[t] = __shfl_xor_sync(~0u, data[t] + 3 * t, 1);
  } else {
    data[t + 32] = __shfl_xor_sync(~0u, data[t + 32] - t * t, 1);
  }
})",
                      build);
    const DeviceAddress data = kernel.zeros(64);
    CHECK(findings_of(kernel.run(1, 32, data)) == "");
    const std::vector<int> values = kernel.read(data, 64);
    CHECK(values[4] == -25);
    CHECK(values[32 + 5] == 12);
  }
}

TEST_CASE("a pattern matches nothing once its table has been refilled") {
  sim::PatternTable table;
  sim::PerLane<uint32_t> addresses{};
  const sim::Pattern* last = nullptr;
  for (addresses[1] = 0; addresses[1] < 4 * sim::PatternTable::kCapacity; addresses[1] += 4)
    last = table.find(addresses.data(), 3, 4);
  table.find(addresses.data(), 3, 4);
  addresses[1] -= 4;
  CHECK_FALSE(last->matches(addresses.data(), 3, 4));
}

TEST_CASE("cooperative groups work in both builds, with tiles wider than a warp too") {
  for (const Build build : kBothBuilds) {
    TestKernel kernel(R"(
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void k(int* sums) {
  const auto block = cg::this_thread_block();
  const auto wide = cg::tiled_partition<64>(block);
  const int sum = cg::reduce(wide, int(block.thread_rank()), cg::plus<int>());
  block.sync();
  if (wide.thread_rank() == 0) sums[wide.meta_group_rank()] = sum;
})",
                      build);
    const DeviceAddress sums = kernel.zeros(2);
    const LaunchReport report = kernel.run(1, 128, sums);
    CHECK(findings_of(report) == "");
    CHECK(report.shared_bytes == 0);
    CHECK((kernel.read(sums, 2) == std::vector{2016, 6112}));
  }
}

TEST_CASE("every thread gets its turn at a spin lock") {
  for (const Build build : kBothBuilds) {
    TestKernel kernel(R"(
__global__ void k(int* data) {
  while (atomicCAS(data, 0, 1) != 0) {}
  __threadfence();
  data[1] += 1;
  __threadfence();
  atomicExch(data, 0);
})",
                      build);
    const DeviceAddress data = kernel.zeros(2);
    CHECK(findings_of(kernel.run(3, 96, data)) == "");
    CHECK(kernel.read(data, 2)[1] == 288);
  }
}

TEST_CASE("a block may wait for a later one") {
  TestKernel kernel(R"(
__global__ void k(volatile int* done) {
  if (threadIdx.x == 0) while (blockIdx.x + 1 < gridDim.x && done[blockIdx.x + 1] == 0) {}
  __syncthreads();
  if (threadIdx.x == 0) done[blockIdx.x] = done[blockIdx.x + 1] + 1;
})");
  const DeviceAddress done = kernel.zeros(101);
  CHECK(findings_of(kernel.run(100, 64, done)) == "");
  CHECK(kernel.read(done, 1)[0] == 100);
}

TEST_CASE("blocks share a queue of tasks evenly") {
  TestKernel kernel(R"(
__global__ void k(int* data) {
  while (atomicAdd(data, 1) < 400) ++data[1 + blockIdx.x];
})",
                    Build::kOptimised);
  const DeviceAddress data = kernel.zeros(5);
  kernel.run(4, 1, data);
  CHECK((kernel.read(data + 4, 4) == std::vector{100, 100, 100, 100}));
}

}  // namespace
}  // namespace grader

// The findings that the simulator makes by itself: stray accesses, unwritten values, endless waits.
#include "simulated_gpu/test_kernel.h"
#include "view/finding_text.h"

namespace grader {
namespace {

LaunchReport run(const std::string& source, uint32_t threads, Build build = Build::kAsWritten) {
  TestKernel kernel(source, build, {.instruction_limit = 3'000'000});
  return kernel.run(1, threads, kernel.zeros(100));
}

TEST_CASE("a stray access names the thread, the element and the buffer") {
  for (const Build build : kBothBuilds) {
    const LaunchReport report =
        run("\n__global__ void k(int* data) { data[threadIdx.x] = 1; }", 128, build);
    REQUIRE(findings_of(report) == "out-of-bounds 1");
    CHECK(describe(report.findings[0]) ==
          "thread 100 of block 0 writes data[100], but there are only 100 elements (400 bytes)");
  }
}

TEST_CASE("an overrun of shared or local memory does not land in a neighbour") {
  const LaunchReport report = run(R"(
__global__ void k(int* out) {
  __shared__ int first[32], second[32];
  int own[4] = {}, t = threadIdx.x;
  first[t] = second[t] = t;
  __syncthreads();
  out[t] = second[t - 1];
  out[t] += own[t % 5];
})",
                                  32);
  REQUIRE(findings_of(report) == "out-of-bounds 6; out-of-bounds 7");
  CHECK(describe(report.findings[0]).starts_with("thread 0 of block 0 reads second[-1]"));
}

TEST_CASE("a misaligned, freed or host address stops the launch") {
  TestKernel kernel("\n__global__ void k(int2* at) { *at = {1, 2}; }", Build::kOptimised);
  const DeviceAddress buffer = kernel.zeros(8);
  CHECK(kernel.run(1, 1, buffer + 4).end == LaunchEnd::kMisalignedAddress);
  CHECK(kernel.run(1, 1, buffer).end == LaunchEnd::kCompleted);
  kernel.device.release(buffer);
  CHECK(findings_of(kernel.run(1, 1, buffer)) == "invalid-pointer 1");
  CHECK(findings_of(kernel.run(1, 1, &kernel)) == "invalid-pointer 1");
  CHECK(kernel.run(1, 1025, buffer).end == LaunchEnd::kRefused);
}

TEST_CASE("an unwritten value is an error only where it reaches a result") {
  const std::string source = R"(
__global__ void k(int* out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  if (t < 40) tile[t] = t;
  __syncthreads();
  int sum = tile[t] * 3 + 1;
  if (t < LIMIT) out[t] = sum;
})";
  for (const Build build : kBothBuilds) {
    CHECK(findings_of(run("\n#define LIMIT 40" + source, 64, build)) == "");
    CHECK(findings_of(run("\n#define LIMIT 41" + source, 64, build)) == "uninitialized 7 8");
  }
}

TEST_CASE("a variable that was never set is followed through calls") {
  CHECK(findings_of(run(R"(
__device__ int twice(int v) { return v; }
__global__ void k(int* out) {
  int sum;
  for (int i = 0; i < 4; ++i) sum += out[i];
  out[threadIdx.x + 4] = twice(sum);
})",
                        1)) == "uninitialized 4 5");
}

TEST_CASE("a struct's padding may be copied") {
  for (const Build build : kBothBuilds) {
    CHECK(findings_of(run(R"(
struct Item { char tag; int count; short kind; double value; };
__device__ __noinline__ Item make(int t) { Item item; item.tag = 1; item.count = t; item.kind = 2; item.value = t; return item; }
__global__ void k(Item* out) {
  __shared__ Item staged[8];
  staged[threadIdx.x] = make(threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = staged[7 - threadIdx.x];
})",
                          8, build)) == "");
  }
}

TEST_CASE("returning before a barrier is a warning, and waiting at another one an error") {
  const LaunchReport early = run(R"(
__global__ void k(int* out) {
  if (threadIdx.x >= 50) return;
  __syncthreads();
})",
                                 64);
  REQUIRE(findings_of(early) == "barrier-divergence 3 2");
  CHECK(early.findings[0].severity == Severity::kWarning);
  const LaunchReport split = run(R"(
__global__ void k(int* out) {
  if (threadIdx.x < 40) __syncthreads();
  else __syncthreads();
})",
                                 64);
  REQUIRE(findings_of(split) == "barrier-divergence 2 3");
  CHECK(split.findings[0].severity == Severity::kError);
}

TEST_CASE("going round a loop's barrier is an error, and leaving the loop for good a warning") {
  const auto severity = [](const std::string& body) {
    const LaunchReport report =
        run("\n__global__ void k(int* out) {\nfor (int half = 32; half > 0; half /= 2) {\n" + body +
                "}\nif (threadIdx.x == 0) *out = 1; }",
            64);
    REQUIRE(findings_of(report) == "barrier-divergence 3 3");
    return report.findings[0].severity;
  };
  CHECK(severity("if (threadIdx.x < half) __syncthreads();") == Severity::kError);
  CHECK(severity("if (threadIdx.x >= half) return; __syncthreads();") == Severity::kWarning);
}

TEST_CASE("waits that cannot end are deadlocks") {
  CHECK(findings_of(run(R"(
__global__ void k(int* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_down_sync(~0u, 1, 1);
  __syncthreads();
})",
                        32)) == "deadlock 2 3");
  CHECK(findings_of(run(R"(
__global__ void k(volatile int* flag) {
  while (*flag == 0) {}
})",
                        64)) == "deadlock 2");
}

TEST_CASE("the endless loop is named, not the finite one inside it") {
  for (const Build build : kBothBuilds) {
    const LaunchReport report = run(R"(
__global__ void k(int* data) {
  for (int round = 0; round < 10; round += data[99]) {
    for (int i = 0; i < data[98] + 50; ++i) data[threadIdx.x] += i;
  }
})",
                                    32, build);
    CHECK(findings_of(report) == "over-limit 2");
  }
}

TEST_CASE("an instruction that is not implemented is named when it runs") {
  const LaunchReport report = run(R"(
__global__ void k(int* out) {
  if (threadIdx.x == 3) asm volatile("barrier.cluster.arrive;");
})",
                                  32);
  REQUIRE(findings_of(report) == "unsupported 2");
  CHECK(describe(report.findings[0]).ends_with("barrier.cluster.arrive"));
}

}  // namespace
}  // namespace grader

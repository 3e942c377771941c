// A traced launch takes each load by itself, so it says what a series must come to.
#include <doctest/doctest.h>

#include "simulated_gpu/test_kernel.h"
#include "support/random.h"
#include "support/text.h"

namespace grader {
namespace {

// The gathers between the shared loads have new shapes, which fill the table of patterns.
constexpr const char* kKernel = R"(
__global__ void k(const int* index, int* out, int stride, int filled, int lanes, int sync) {
  __shared__ __align__(16) int tile[2048];
  const int t = threadIdx.x;
  int sum = 0;
  for (int round = 0; round < 40; ++round) {
    for (int i = t; i < filled; i += 64) tile[i] = i * round;
    __syncthreads();
    if (t % 32 < lanes) {
      const TYPE* mine = reinterpret_cast<const TYPE*>(tile) + t * stride + round % 3 + 8;
      const int* gathered = index + (round * 64 + t) * 32;
#pragma unroll
      for (int i = 0; i < 32; ++i) sum += VALUE(mine[i % 2 ? -i / 4 : i]) * index[gathered[i]];
    }
    if (sync) __syncthreads();
  }
  out[t] = sum;
})";

struct SeriesRun {
  LaunchReport report;
  std::vector<int> sums;
};

struct SeriesSetting {
  int stride, filled, lanes, sync;
  const char* finding;
};

SeriesRun run(const std::string& source, const SeriesSetting& setting, bool traced) {
  TestKernel kernel(source, Build::kOptimised, {.trace = traced});
  std::vector<int> index(size_t{40} * 64 * 32);
  Random random(1);
  for (int& entry : index) entry = static_cast<int>(random.below(1000));
  const DeviceAddress out = kernel.zeros(64);
  return {kernel.run(1, 64, kernel.buffer(index), out, setting.stride, setting.filled,
                     setting.lanes, setting.sync),
          kernel.read(out, 64)};
}

TEST_CASE("a series of shared loads gives the results, counts and findings of its loads") {
  const std::string scalar = replace_all(replace_all(kKernel, "TYPE", "int"), "VALUE", "");
  const std::string vector = replace_all(replace_all(kKernel, "TYPE", "int2"), "VALUE",
                                         "[](int2 pair) { return pair.x + pair.y; }");
  for (const std::string& source : {scalar, vector}) {
    const int past_the_end = source == scalar ? 32 : 16;
    for (const SeriesSetting setting : {SeriesSetting{1, 2048, 32, 1, ""},
                                        {8, 2048, 32, 1, ""},
                                        {0, 1000, 7, 1, ""},
                                        {1, 2048, 32, 0, "race"},
                                        {1, 80, 32, 1, "uninitialized"},
                                        {past_the_end, 2048, 32, 1, "out-of-bounds"}}) {
      CAPTURE(source);
      CAPTURE(setting.stride);
      const SeriesRun alone = run(source, setting, true), together = run(source, setting, false);
      const std::string findings = findings_of(together.report);
      CHECK(findings == findings_of(alone.report));
      CHECK(findings.substr(0, findings.find(' ')) == setting.finding);
      CHECK(together.sums == alone.sums);
      CHECK(together.report.counts == alone.report.counts);
    }
  }
}

}  // namespace
}  // namespace grader

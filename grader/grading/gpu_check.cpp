#include "grading/gpu_check.h"

#include <algorithm>

#include "grading/measures.h"

namespace grader {
namespace {

bool takes_doubles(const Exercise& exercise) {
  return std::ranges::any_of(exercise.signatures, [](const auto& it) {
    return it.text.find("double*") != std::string::npos ||
           it.text.find("double2*") != std::string::npos;
  });
}

Benchmark benchmark_of(const CaseOutcome& outcome, const Exercise& exercise,
                       const gpu::Card& card) {
  const auto value = [&](const char* name) { return supplied_measure(outcome.measures, name); };
  Benchmark benchmark{.name = outcome.name,
                      .timing = {value("seconds"), value("spread"),
                                 std::max(1, static_cast<int>(value("repeats")))},
                      .flops = value("useful_flops"),
                      .bytes = value("useful_bytes")};
  // A host function's time includes its copies over the bus, and the rate of the tensor cores
  // differs between products with the same chip.
  if (!exercise.has_host_code() && value("gemm_bits") != 16) {
    const double moving = benchmark.bytes / card.peak_bytes_per_second();
    const double computing =
        benchmark.flops / card.peak_flops_per_second(takes_doubles(exercise) ? 64 : 32);
    benchmark.memory_bound = moving > computing;
    if (benchmark.memory_bound || value("packed_arithmetic") == 0)
      benchmark.floor_seconds = std::max(moving, computing);
  }
  if (value("cublas_seconds") > 0) {
    benchmark.baseline = "cuBLAS";
    benchmark.baseline_seconds = value("cublas_seconds");
  } else if (benchmark.memory_bound && value("copy_seconds") > 0) {
    benchmark.baseline = "a copy";
    benchmark.baseline_seconds = value("copy_seconds");
  }
  return benchmark;
}

}  // namespace

GpuCheck check_on_gpu(const Exercise& exercise, const Submission& submission, GpuWork work,
                      const CheckOptions& options) {
  const gpu::Card& card = require_gpu();
  GpuCheck check{run_cases_on_gpu(exercise, submission, work, options)};
  for (const CaseOutcome& outcome : check.result.cases) {
    if (outcome.kind == CaseKind::kBenchmark && outcome.status == Status::kPassed &&
        supplied_measure(outcome.measures, "seconds") > 0) {
      check.benchmarks.push_back(benchmark_of(outcome, exercise, card));
    }
  }
  return check;
}

}  // namespace grader

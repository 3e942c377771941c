// Runs an exercise's own tests on a real GPU, and times its benchmark cases. Gives no marks.
#pragma once

#include <string>
#include <vector>

#include "gpu/timing.h"
#include "grading/check.h"

namespace grader {

struct Benchmark {
  std::string name;  // The case's.
  gpu::Timing timing;
  double flops = 0, bytes = 0;  // Useful ones; 0 when the test states none.
  // The least time that the card's peak rates allow; 0 where they do not apply.
  double floor_seconds = 0;
  bool memory_bound = false;
  std::string baseline;  // "cuBLAS", "a copy" or nothing.
  double baseline_seconds = 0;

  [[nodiscard]] double roofline_share() const { return floor_seconds / timing.seconds; }
  [[nodiscard]] double baseline_share() const { return baseline_seconds / timing.seconds; }
};

struct GpuCheck {
  ExerciseResult result;  // Has no score.
  std::vector<Benchmark> benchmarks;

  [[nodiscard]] bool passed() const { return result.status == Status::kPassed; }
};

// Safe to call from many threads, whose timings take turns. Throws Error when there is no GPU.
GpuCheck check_on_gpu(const Exercise& exercise, const Submission& submission, GpuWork work,
                      const CheckOptions& options = {});

}  // namespace grader

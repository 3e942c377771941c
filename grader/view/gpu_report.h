// What a run on a real GPU found, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "grading/gpu_check.h"

namespace grader {

double rounded(double value, int digits);           // Significant ones.
std::string duration_text(double seconds);          // "2.87 ms"
std::string rate_text(const Benchmark& benchmark);  // "47,900 GFLOP/s", "2,790 GB/s" or nothing.
std::string baseline_text(const Benchmark& benchmark);  // "93% of cuBLAS" or nothing.

// In one line, why a result is not a pass.
std::string failure_text(const ExerciseResult& result);

// "2.87 ms, 93% of cuBLAS", "passed" or why not.
std::string gpu_summary(const GpuCheck& check);

// Whole lines, which name the card.
std::string gpu_text(const GpuCheck& check, const gpu::Card& card);

nlohmann::ordered_json json_of(const Benchmark& benchmark);
Benchmark benchmark_from(const nlohmann::ordered_json& json);
// What `grader check --gpu` writes.
std::string result_json(const ExerciseResult& result, const GpuCheck& check, const gpu::Card& card);

}  // namespace grader

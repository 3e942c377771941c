// How fast an answer would be at its exercise's benchmark size. No mark depends on it.
#pragma once

#include "grading/check.h"

namespace grader {

// What the worker tells of a host function's timeline, in microseconds.
constexpr const char* kWholeMeasure = "timeline";
constexpr const char* kCopiesMeasure = "timeline_copies";
constexpr const char* kBusyMeasure = "timeline_busy";

// For an answer that passes. Empty when the exercise has no open case of that kind. Safe to call
// from many threads, and a failure of any kind is told in the result.
std::optional<Speed> estimate_speed(const Exercise& exercise, const Submission& submission,
                                    const CheckOptions& options,
                                    CaseKind kind = CaseKind::kBenchmark);

// Sets the result's speed, if it passed.
void add_speed(ExerciseResult& result, const Exercise& exercise, const Submission& submission,
               const CheckOptions& options);

}  // namespace grader

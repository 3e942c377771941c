// The arithmetic of a mark, with its guards, and the caps that a passing answer must keep.
#pragma once

#include <vector>

#include "course/exercise.h"
#include "grading/measures.h"

namespace grader {

// These throw Error when the exercise names a measure that the workload cannot give.
std::vector<MetricResult> evaluate_metrics(const std::vector<Metric>& metrics,
                                           const Workload& workload, Profile profile);
std::vector<MetricResult> evaluate_guards(const std::vector<Guard>& guards,
                                          const Workload& workload, Profile profile);
std::vector<Finding> broken_caps(const Exercise& exercise, const Workload& workload,
                                 const std::string& file_name);

// Of an answer that passed.
int total_score(const std::vector<MetricResult>& metrics,
                const std::vector<MetricResult>& guards = {});

}  // namespace grader

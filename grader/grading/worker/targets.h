// The two devices on which a worker can run a job's tests. The job must outlive its target.
#pragma once

#include <memory>

#include "grading/test_job.h"

namespace grader {

std::unique_ptr<Target> simulated_target(const TestJob& job);
std::unique_ptr<Target> estimating_target(const TestJob& job);
std::unique_ptr<Target> gpu_target(const TestJob& job);

}  // namespace grader

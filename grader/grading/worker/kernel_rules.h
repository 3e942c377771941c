// In an exercise with host code, kernels must read the inputs and write the outputs. Breaking one
// of these exact rules is an error. Whatever only looks like it is a notice to the instructor.
#pragma once

#include "grading/worker/provenance.h"
#include "host/program_report.h"
#include "testkit/target.h"

namespace grader {

// Errors and, as warnings, suspicions. `arguments` are as the call left them.
std::vector<Finding> judge_kernels_share(std::span<const HostArgument> arguments,
                                         const Provenance& provenance, const ProgramReport& ran);

}  // namespace grader

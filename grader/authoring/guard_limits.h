// Works out an exercise's guards from its sample answers, by one rule for all exercises.
#pragma once

#include "grading/check.h"

namespace grader {

// They admit the reference and every variant that is to score 100, and stop each variant that
// names a guard with `past=`. Throws Error when no limit does both, or one of them does not pass.
std::vector<Guard> guard_limits(const Exercise& exercise, const CheckOptions& options);

}  // namespace grader

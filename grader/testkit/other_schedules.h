// A case whose warps talk through atomics or volatile memory must pass under other legal schedules
// too, as one fair schedule never shows a lost update or a missing fence.
#pragma once

#include <vector>

#include "report/exercise_result.h"
#include "toolchain/ptx_compiler.h"

namespace grader {

// For a case that has passed under the default schedule.
std::vector<Schedule> other_schedules_for(const CaseRun& run, Build build, bool compares_bits);

// Keeps the errors that the schedule proves, and has them say how they came about. False when
// there is none.
bool blame_schedule(CaseRun& run, const Schedule& schedule, Build build);

}  // namespace grader

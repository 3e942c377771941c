// Some PTX instructions become a whole routine, run on a narrow pipe, or stall their warp. These
// fixed weights say by about how much, so that counting instructions does not take them as cheap.
#pragma once

#include "sim/observer.h"

namespace grader::analysis {

// What the runs of a step count for, beyond one instruction each.
uint64_t expansion_of(const sim::Step& step, const sim::BlockRuns& runs);

}  // namespace grader::analysis

// How long one block would take with a multiprocessor to itself: its slowest warp's instructions,
// with the stalls and the waits for results that ptxas scheduled.
#pragma once

#include "estimate/card.h"
#include "estimate/launch_work.h"

namespace grader::estimate {

// Cycles for each of the work's instructions. A wait is put down to the instruction waited for.
std::vector<double> cycles_alone(const LaunchWork& work, const Card& card);

}  // namespace grader::estimate

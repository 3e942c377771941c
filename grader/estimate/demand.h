// How long each instruction keeps each part of a card busy.
#pragma once

#include "estimate/card.h"
#include "estimate/launch_work.h"
#include "report/estimate.h"

namespace grader::estimate {

// One for each of the work's instructions, in microseconds of the whole launch. Latency is left 0.
std::vector<ByLimiter<double>> demands_of(const LaunchWork& work, const Card& card);

// The instruction's traffic, with that of a stack filled in.
Traffic traffic_of(const InstructionWork& instruction, const LaunchWork& work, const Card& card);

}  // namespace grader::estimate

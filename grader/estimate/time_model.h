// A launch's time: its overhead, plus a blend of the times that each limiter alone would need.
#pragma once

#include <span>

#include "estimate/card.h"
#include "estimate/launch_work.h"
#include "report/estimate.h"

namespace grader::estimate {

// `sites` gives the line of each instruction's site.
Estimate estimate_of(const LaunchWork& work, const Card& card, std::span<const SourceLine> sites);

}  // namespace grader::estimate

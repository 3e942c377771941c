// The hardware's own counters, read by Nsight Compute, beside the simulator's counts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/counts.h"

namespace grader {

// By Nsight Compute's name for each, summed over launches.
using Counters = std::map<std::string, double>;

// Profiles what `command` launches between its calls to start and stop the profiler. Throws Error,
// with the cure, where Nsight Compute is missing or cannot read the counters.
Counters read_counters(const std::vector<std::string>& command);

// From the log of `ncu --csv`.
Counters parse_counters(const std::string& log);

std::string counters_text(const Counts& simulated, const Counters& measured);

}  // namespace grader

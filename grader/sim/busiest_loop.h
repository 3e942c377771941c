// Which loop to blame when a launch runs out of instructions.
#pragma once

#include "sim/execution.h"

namespace grader::sim {

// The user's loop that made the most iterations for each time that it was entered.
Site busiest_loop(const Execution& execution);

}  // namespace grader::sim

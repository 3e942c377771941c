// __syncwarp, shuffles and votes: the named lanes wait for each other, wherever each stands.
#pragma once

#include "sim/execution.h"

namespace grader::sim {

// Set in the mode of a collective step that is also a memory barrier for its lanes, as __syncwarp
// is. Shuffles and votes are not.
constexpr uint32_t kOrdersMemory = 1;

// The running lanes have reached the collective that ends `block`. True if it is done and they can
// go on; otherwise they must wait.
bool try_collective(Execution& execution, const BasicBlock& block);

// Completes a collective whose lanes have all arrived. False when there is none.
bool complete_a_collective(Execution& execution);

[[noreturn]] void report_stuck_collective(Execution& execution, const Path& waiting);

}  // namespace grader::sim

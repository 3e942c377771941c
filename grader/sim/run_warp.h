// The inner loop: runs one warp, block of code after block of code, until it cannot go on.
#pragma once

#include "sim/execution.h"

namespace grader::sim {

enum class WarpStop : uint8_t {
  kEnded,
  kAtBarrier,
  kPolling,      // It waits for another warp to change memory.
  kGivingWay,    // Warps that have done less should have their turn first.
  kInterrupted,  // By a schedule other than the default.
};

WarpStop run_warp(Execution& execution, Warp& warp);

}  // namespace grader::sim

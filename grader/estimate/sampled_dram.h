// DRAM traffic of a launch of which only a sample ran, and which is taken to be repeated. A sample
// meets each sector for the first time, though other blocks, or the launch before, may have left it
// in L2.
#pragma once

#include "estimate/card.h"
#include "estimate/launch_work.h"

namespace grader::estimate {

struct BufferUse {
  Traffic* traffic = nullptr;  // Of one operation, scaled to the whole grid.
  uint32_t buffer = 0;
  double size = 0, stored_bytes = 0;
};

void extrapolate_dram(const std::vector<BufferUse>& uses, double waves, const Card& card);

}  // namespace grader::estimate

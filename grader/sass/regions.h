// A routine's control flow, as regions: sets of basic blocks that always run equally often.
#pragma once

#include <vector>

#include "sass/cubin.h"
#include "support/dominators.h"

namespace grader::sass {

struct Region {
  uint32_t parent = 0;   // The region that decides whether it runs. The first is its own.
  bool is_loop = false;  // It starts a loop, and so may run more often than its parent.
};

struct Flow {
  std::vector<Region> regions;  // Each after its parent.
  std::vector<uint32_t>
      region_of;  // By instruction; kUnreached for what a converged warp never runs.
};

Flow flow_of(const Routine& routine);

}  // namespace grader::sass

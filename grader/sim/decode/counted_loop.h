// A loop of one block and a constant trip count, which ptxas unrolls where the first compiler did
// not.
#pragma once

#include <map>
#include <set>

#include "sim/code.h"

namespace grader::sim {

struct CountedLoop {
  uint32_t iterations = 0;
  std::set<const Step*> increments;  // The steps that advance its counters.
  // How far each access's address moves from one iteration to the next; 0 when that is no constant.
  std::map<const Step*, int64_t> strides;
};

std::optional<CountedLoop> unrolled_by_ptxas(const Function& function, const BasicBlock& block);

}  // namespace grader::sim

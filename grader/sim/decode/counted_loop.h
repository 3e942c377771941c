// A loop of one block and a constant trip count, which ptxas unrolls where the first compiler did
// not.
#pragma once

#include <map>
#include <set>

#include "sim/code.h"

namespace grader::sim {

class CountedLoop {
 public:
  static std::optional<CountedLoop> unrolled_by_ptxas(const Function& function,
                                                      const BasicBlock& block);

  [[nodiscard]] uint32_t iterations() const { return iterations_; }
  // The steps that advance its counters.
  [[nodiscard]] const std::set<const Step*>& increments() const { return increments_; }
  // How far an access's address moves from one iteration to the next; 0 when that is no constant.
  [[nodiscard]] int64_t stride_of(const Step& access) const;

 private:
  uint32_t iterations_ = 0;
  std::set<const Step*> increments_;
  std::map<const Step*, int64_t> strides_;
};

}  // namespace grader::sim

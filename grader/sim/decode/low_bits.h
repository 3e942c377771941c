// Which of a value's lowest bits are the same in every execution: a proof of alignment.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "sim/code.h"

namespace grader::sim {

// A constant as ptxas has it. The simulator keeps shared variables far apart, but ptxas packs them,
// and that decides which accesses are aligned and which are neighbours.
uint64_t packed_constant(const Function& function, uint64_t constant);

struct LowBits {
  uint32_t count = 0;  // How many are known, up to 16.
  uint32_t value = 0;

  bool operator==(const LowBits&) const = default;
};

class LowBitsAnalysis {
 public:
  // As if the steps in `ignored` never ran.
  LowBitsAnalysis(const Function& function, const std::set<const Step*>& ignored = {});

  [[nodiscard]] LowBits of(const Value& value) const;

 private:
  [[nodiscard]] LowBits result_of(const Step& step) const;

  const Function& function_;
  std::vector<std::optional<LowBits>> registers_;  // Empty until a write is met.
};

}  // namespace grader::sim

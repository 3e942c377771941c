// Values of which only some bits were written: a struct's word with its padding, or a number whose
// last byte nobody set. Moving them about is no error, and neither is using the written bits.
#pragma once

#include "sim/execution.h"

namespace grader::sim {

// Of `lanes`, those with any of `bits` set become partly written.
void set_partly_written(Warp& warp, Frame& frame, Slot slot, LaneMask lanes,
                        const PerLane<uint64_t>& bits, const Origin& origin);

// The bits of an operation's outputs that depend on unset bits of its inputs. It finds them by
// computing the outputs again with those bits changed, so it never blames a bit that is sound.
class UnsetOutputs {
 public:
  static bool are_possible(const Execution& execution, const Op& op);
  UnsetOutputs(Execution& execution, const Op& op);  // Before `op` executes.
  // After the lanes that are wholly unwritten have been marked.
  void mark() const;

 private:
  void flip_inputs(uint64_t pattern) const;
  [[nodiscard]] std::vector<PerLane<uint64_t>> compute_with_flipped(uint64_t pattern) const;

  Execution& execution_;
  const Op& op_;
  std::map<Slot, std::pair<Width, PerLane<uint64_t>>> inputs_;
  std::vector<PerLane<uint64_t>> outputs_;
  Origin origin_;
};

}  // namespace grader::sim

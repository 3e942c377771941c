// What the machine code holds of one basic block of the PTX: in which regions, and how many times
// over.
#pragma once

#include <map>
#include <set>

#include "sim/machine_code.h"

namespace grader::sim {

// How surely an instruction stands for exactly one run of its step.
enum class Witness : uint8_t { kNone, kInteger, kAccess, kOneToOne };

class BlockEvidence {
 public:
  void add(const MachineInstruction& instruction);
  void add_access(const Step& step) { access_bytes_ += step.memory->bytes(); }
  [[nodiscard]] bool has_access_of(const Step& step) const { return issued_.contains(&step); }
  // Whether all that is left of this block is in regions that hold some of the other.
  [[nodiscard]] bool lies_within(const BlockEvidence& other) const;
  void note_copies(uint32_t block, bool may_be_unrolled, std::vector<MachineRegion>& regions);

 private:
  using Appearances = std::map<uint32_t, std::map<std::string_view, uint32_t>>;  // By region.

  uint32_t median_copies(Witness witness, uint32_t region);
  uint32_t copies_by_bytes(uint32_t region);

  std::map<Witness, std::map<const Step*, Appearances>> steps_;
  std::set<const Step*> issued_;
  std::map<uint32_t, int> guarded_;  // By region: predicated instructions less the others.
  uint32_t access_bytes_ = 0;
};

}  // namespace grader::sim

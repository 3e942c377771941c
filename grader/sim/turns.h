// What each schedule but the default one decides: where a warp's turn ends, and who goes next.
#pragma once

#include <utility>
#include <vector>

#include "report/schedule.h"
#include "sim/warp.h"
#include "support/random.h"

namespace grader::sim {

class Turns {
 public:
  // Of the warps that could run, the one of lowest rank does, and of those the longest waiting.
  using Rank = uint64_t;
  static constexpr Rank kLast = UINT64_MAX;  // For one that polls, or has run for long.

  explicit Turns(Schedule schedule) : schedule_(schedule), random_(schedule.number) {}

  [[nodiscard]] bool are_fair() const { return schedule_.is_default(); }
  [[nodiscard]] bool reverse_lanes() const { return schedule_.kind == Schedule::Kind::kReversed; }
  [[nodiscard]] bool keep_lanes_apart() const { return schedule_.kind == Schedule::Kind::kApart; }
  [[nodiscard]] bool delay_stores() const { return schedule_.kind == Schedule::Kind::kDelayed; }

  Rank rank_of_ready(const Warp& warp);  // It has just started, or left a barrier.
  Rank rank_of_interrupted();
  bool interrupt_after(Warp& warp, const MemoryOp& access, Site site);
  // The lanes that run the block first and go on without the others, or 0 if all stay together.
  LaneMask lanes_to_lead(const BasicBlock& block, LaneMask lanes);

 private:
  Schedule schedule_;
  Random random_;
  uint64_t stalls_ = 0;
  std::vector<std::pair<Site, AccessKind>> lines_;  // That communicate, as they first ran.
};

}  // namespace grader::sim

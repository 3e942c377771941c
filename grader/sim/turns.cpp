#include "sim/turns.h"

#include <algorithm>

#include "support/ranges.h"

namespace grader::sim {

Turns::Rank Turns::rank_of_ready(const Warp& warp) {
  const uint64_t place = warp.block->index * kLanes + warp.index;
  switch (schedule_.kind) {
    case Schedule::Kind::kInterleaved:
      return 0;
    case Schedule::Kind::kReversed:
      return kLast - 1 - place;
    case Schedule::Kind::kRandom:
      return random_.below(kLast);
    default:
      return place;
  }
}

Turns::Rank Turns::rank_of_interrupted() {
  if (schedule_.kind == Schedule::Kind::kRandom) return random_.below(kLast);
  return schedule_.kind == Schedule::Kind::kStalled ? kLast - ++stalls_ : 1;
}

bool Turns::interrupt_after(Warp& warp, const MemoryOp& access, Site site) {
  if (schedule_.kind == Schedule::Kind::kRandom)
    return access.counted && access.space != MemorySpace::kLocal;
  if (!access.communicates()) return false;
  if (schedule_.kind != Schedule::Kind::kStalled)
    return schedule_.kind == Schedule::Kind::kInterleaved;
  const std::pair line(site, access.kind);
  if (lines_.size() < schedule_.number && !includes(lines_, line)) lines_.push_back(line);
  return lines_.size() == schedule_.number && lines_.back() == line &&
         !std::exchange(warp.has_stalled, true);
}

// Only code with volatile accesses can rely on lockstep without the race check's knowing.
LaneMask Turns::lanes_to_lead(const BasicBlock& block, LaneMask lanes) {
  const auto is_volatile = [](const Op& op) {
    return op.step->memory && op.step->memory->is_volatile;
  };
  if (schedule_.kind != Schedule::Kind::kRandom || std::ranges::none_of(block.ops, is_volatile))
    return 0;
  const LaneMask leading = lanes & static_cast<LaneMask>(random_.next());
  return leading != lanes && random_.below(2) == 0 ? leading : 0;
}

}  // namespace grader::sim

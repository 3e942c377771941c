// The order in which a launch's warps run. CUDA allows each of these, so a right kernel gives a
// right result under all of them.
#pragma once

#include <cstdint>

namespace grader {

// A "communicating" access is an atomic or a volatile one.
struct Schedule {
  enum class Kind : uint8_t {
    kDefault,      // Fair, and the only one whose counts are scored.
    kInterleaved,  // All blocks are resident, and warps take turns at each communicating access.
    kReversed,     // The last block, warp and lane go first.
    // Each warp stalls after its first communicating access on one line, the `number`th such line
    // to run. Once all have, the last to stall goes on first.
    kStalled,
    kDelayed,  // Other blocks see a volatile store, or an atomic, as late as they legally can.
    kApart,    // Lanes that diverge meet again only where a barrier, a shuffle or the like makes
               // them.
    kRandom,   // Warps and lanes change places at every access, with `number` as the seed.
  };

  Kind kind = Kind::kDefault;
  uint32_t number = 1;

  [[nodiscard]] bool is_default() const { return kind == Kind::kDefault; }
  bool operator==(const Schedule&) const = default;
};

}  // namespace grader

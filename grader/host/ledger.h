// What a program has used so far, and how much it may. Limits are counted, not timed, so that a
// verdict does not depend on the machine's load.
#pragma once

#include <cstdint>

#include "host/connection.h"
#include "report/counts.h"

namespace grader::host {

struct ServerLimits {
  uint64_t memory_bytes = uint64_t{16} << 30;  // Of device memory, and again of pinned.
  uint64_t calls = UINT64_MAX;
  uint64_t launches = 1'000'000;
  uint64_t instructions = UINT64_MAX;  // By warp, over all launches.
  uint64_t moved_bytes = UINT64_MAX;   // By copies and sets.
};

struct Allowance {
  uint64_t limit;
  Cause exhausted;
  uint64_t used = 0;

  void spend(uint64_t amount) {
    if (amount > limit - used) throw Halt{Finding{.cause = exhausted, .limit = limit}};
    used += amount;
  }
};

struct Ledger {
  explicit Ledger(const ServerLimits& limits)
      : calls{limits.calls, Cause::kTooManyCalls},
        launches{limits.launches, Cause::kTooManyLaunches},
        instructions{limits.instructions, Cause::kTooManyInstructions},
        moved_bytes{limits.moved_bytes, Cause::kTooManyBytesMoved} {}

  Allowance calls, launches, instructions, moved_bytes;
  HostCounts counts;
  bool read_event_times = false;
};

}  // namespace grader::host

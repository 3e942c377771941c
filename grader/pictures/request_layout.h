// The steps in which the memory system serves one request. The simulator only counts them; a
// picture has to show each one.
#pragma once

#include <cstdint>
#include <vector>

#include "isa/lane_mask.h"
#include "report/launch_report.h"

namespace grader::pictures {

using isa::has_lane;
using isa::kLanes;

constexpr int kWordBytes = 4;

constexpr int bank_count(Profile profile) { return profile == Profile::kModern ? 32 : 16; }

// A sector, or on the older profiles a transaction.
struct Transfer {
  int64_t start = 0;
  uint32_t lanes = 0;
  std::vector<bool> wanted;  // One for each of its bytes.
};

std::vector<Transfer> transfers_of(const WarpAccess& access, Profile profile);

struct BankVisit {
  int64_t word = 0;
  uint32_t lanes = 0;  // 0 while the bank is idle.
};

struct Wavefront {
  std::vector<BankVisit> banks;
  bool is_conflict = false;  // A better layout would not need it.
};

std::vector<Wavefront> wavefronts_of(const WarpAccess& access, Profile profile);

}  // namespace grader::pictures

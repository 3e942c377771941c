#include "pictures/request_layout.h"

#include <algorithm>
#include <bit>
#include <map>

#include "support/rounding.h"

namespace grader::pictures {
namespace {

constexpr int kSectorBytes = 32;
constexpr int kHalfWarp = 16;

uint32_t lane_range(int first, int count) {
  return static_cast<uint32_t>(((uint64_t{1} << count) - 1) << first);
}

// Of `lanes`, those that lie in the aligned block of `bytes` round `offset`.
Transfer transfer(const WarpAccess& access, uint32_t lanes, int64_t offset, int64_t bytes) {
  Transfer result{offset & -bytes, 0, std::vector<bool>(bytes)};
  for (int lane = 0; lane < kLanes; ++lane) {
    if (!has_lane(lanes, lane) || (access.offsets[lane] & -bytes) != result.start) continue;
    result.lanes |= 1U << lane;
    const int64_t first = access.offsets[lane] - result.start;
    std::fill_n(result.wanted.begin() + first,
                std::min<int64_t>(access.bytes_per_lane, bytes - first), true);
  }
  return result;
}

// The transfer that serves the lowest of `lanes`.
Transfer next_transfer(const WarpAccess& access, uint32_t lanes, Profile profile, bool in_order) {
  const int leader = std::countr_zero(lanes);
  const int64_t offset = access.offsets[leader];
  const int64_t size = access.bytes_per_lane;
  if (profile == Profile::kModern) return transfer(access, lanes, offset, kSectorBytes);
  if (profile == Profile::kG80) {
    return in_order ? transfer(access, lanes, offset, std::min<int64_t>(kHalfWarp * size, 128))
                    : transfer(access, 1U << leader, offset, kSectorBytes);
  }
  int64_t bytes = size == 1 ? 32 : size == 2 ? 64 : 128;
  const uint32_t served = transfer(access, lanes, offset, bytes).lanes;
  while (bytes > kSectorBytes && transfer(access, lanes, offset, bytes / 2).lanes == served)
    bytes /= 2;
  return transfer(access, lanes, offset, bytes);
}

// Lane k of the half-warp takes word k of one aligned segment.
bool is_in_order(const WarpAccess& access, uint32_t lanes) {
  const int64_t size = access.bytes_per_lane;
  if (lanes == 0 || size < kWordBytes) return false;
  const int64_t segment = access.offsets[std::countr_zero(lanes)] & -(kHalfWarp * size);
  return lanes == isa::lanes_where(lanes, [&](int lane) {
           return access.offsets[lane] == segment + lane % kHalfWarp * size;
         });
}

int lanes_per_group(const WarpAccess& access) {
  const int group =
      std::min(kLanes, 128 / std::max<int>(static_cast<int>(access.bytes_per_lane), 1));
  const auto pairs_agree = [&](int distance) {
    return isa::lanes_where(access.lanes, [&](int lane) {
             return has_lane(access.lanes, lane ^ distance) &&
                    access.offsets[lane] != access.offsets[lane ^ distance];
           }) == 0;
  };
  const bool doubles = access.kind == AccessKind::kLoad && (pairs_agree(1) || pairs_agree(2));
  return std::min(kLanes, doubles ? 2 * group : group);
}

int64_t most_wanted_word(const std::vector<BankVisit>& wishes) {
  std::map<int64_t, int> demand;
  for (const BankVisit& wish : wishes) ++demand[wish.word];
  const auto demand_for = [&](const BankVisit& wish) { return demand[wish.word]; };
  return std::ranges::max_element(wishes, {}, demand_for)->word;
}

// Serves words [first_word, first_word + words) of each lane's value.
void serve(const WarpAccess& access, uint32_t lanes, int first_word, int words, Profile profile,
           std::vector<Wavefront>& all) {
  const int banks = bank_count(profile);
  const bool modern = profile == Profile::kModern;
  std::vector<BankVisit> waiting;
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int i = 0; i < words && has_lane(lanes, lane); ++i) {
      waiting.push_back({(access.offsets[lane] >> 2) + first_word + i, 1U << lane});
    }
  }
  const size_t first = all.size();
  int served = 0;
  while (!waiting.empty()) {
    Wavefront wavefront{std::vector<BankVisit>(banks)};
    // The older GPUs broadcast only one word in a step.
    const int64_t broadcast = modern ? 0 : most_wanted_word(waiting);
    if (!modern) wavefront.banks[broadcast & (banks - 1)].word = broadcast;
    std::erase_if(waiting, [&](const BankVisit& wish) {
      BankVisit& visit = wavefront.banks[wish.word & (banks - 1)];
      const bool joins = visit.word == wish.word && (modern || wish.word == broadcast);
      const bool reserved = !modern && ((wish.word ^ broadcast) & (banks - 1)) == 0;
      if ((visit.lanes != 0 || reserved) && !joins) return false;
      served += visit.lanes == 0 ? 1 : 0;
      visit = {wish.word, visit.lanes | wish.lanes};
      return true;
    });
    all.push_back(wavefront);
  }
  for (size_t i = first + units_to_hold(served, banks); i < all.size(); ++i)
    all[i].is_conflict = true;
}

}  // namespace

std::vector<Transfer> transfers_of(const WarpAccess& access, Profile profile) {
  std::vector<Transfer> transfers;
  const int group = profile == Profile::kModern ? kLanes : kHalfWarp;
  for (int first = 0; first < kLanes; first += group) {
    uint32_t lanes = access.lanes & lane_range(first, group);
    const bool in_order = is_in_order(access, lanes);
    const auto earlier = static_cast<ptrdiff_t>(transfers.size());
    while (lanes != 0) {
      transfers.push_back(next_transfer(access, lanes, profile, in_order));
      lanes &= ~transfers.back().lanes;
    }
    std::ranges::stable_sort(transfers.begin() + earlier, transfers.end(), {}, &Transfer::start);
  }
  return transfers;
}

std::vector<Wavefront> wavefronts_of(const WarpAccess& access, Profile profile) {
  std::vector<Wavefront> wavefronts;
  const bool modern = profile == Profile::kModern;
  const int words = std::max(static_cast<int>(access.bytes_per_lane) / kWordBytes, 1);
  const int group = modern ? lanes_per_group(access) : kHalfWarp;
  const int words_at_once = modern ? words : 1;
  for (int first = 0; first < kLanes; first += group) {
    for (int word = 0; word < words; word += words_at_once) {
      serve(access, access.lanes & lane_range(first, group), word, words_at_once, profile,
            wavefronts);
    }
  }
  return wavefronts;
}

}  // namespace grader::pictures

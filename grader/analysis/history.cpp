#include "analysis/history.h"

#include <algorithm>
#include <functional>

namespace grader::analysis {

void History::add_block(Time until) { block_ = std::max(block_, until); }

void History::add_warp(uint32_t warp, const std::shared_ptr<const Times>& until) {
  if (warps_.size() <= warp) warps_.resize(warp + 1);
  std::shared_ptr<const Times>& own = warps_[warp];
  if (!own) own = until;
  if (own == until || std::ranges::equal(*own, *until, std::greater_equal{})) return;
  Times later;
  std::ranges::transform(*own, *until, later.begin(), std::ranges::max);
  own = later == *until ? until : std::make_shared<const Times>(later);
}

void History::add_flag(uint64_t address, Time until) {
  if (has_release(address, until)) return;
  latest_release_ = std::max(latest_release_, until);
  const auto place = std::ranges::lower_bound(flags_, std::pair(address, Time{0}));
  if (place != flags_.end() && place->first == address) {
    place->second = until;
    return;
  }
  flags_.emplace(place, address, until);
  if (flags_.size() <= kMostFlags) return;
  const auto oldest = std::ranges::min_element(flags_, {}, &std::pair<uint64_t, Time>::second);
  any_flag_ = std::max(any_flag_, oldest->second);
  flags_.erase(oldest);
}

void History::add_flags_of(const History& other) {
  any_flag_ = std::max(any_flag_, other.any_flag_);
  latest_release_ = std::max(latest_release_, other.latest_release_);
  for (const auto& [address, until] : other.flags_) add_flag(address, until);
}

void History::add(const History& other) {
  add_block(other.block_);
  for (uint32_t warp = 0; warp < other.warps_.size(); ++warp) {
    if (other.warps_[warp]) add_warp(warp, other.warps_[warp]);
  }
  add_flags_of(other);
}

History History::without_flags() const {
  History own;
  own.block_ = block_;
  own.warps_ = warps_;
  return own;
}

bool History::has_release(uint64_t address, Time time) const {
  if (time <= any_flag_) return true;
  const auto found = std::ranges::lower_bound(flags_, std::pair(address, time));
  return found != flags_.end() && found->first == address;
}

}  // namespace grader::analysis

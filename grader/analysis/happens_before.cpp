#include "analysis/happens_before.h"

#include <algorithm>

namespace grader::analysis {

using sim::for_each_lane;
using sim::LaneMask;

namespace {

void add_to(std::shared_ptr<const History>& own, const std::shared_ptr<const History>& other) {
  if (!own) own = other;
  if (!other || own == other) return;
  History both = *own;
  both.add(*other);
  if (both != *own) own = both == *other ? other : std::make_shared<const History>(std::move(both));
}

// Calls `visit` with each address that some of the lanes use, and with those lanes.
template <class Visit>
void for_each_address(const sim::Access& access, LaneMask lanes, Visit visit) {
  const sim::Pattern& pattern = *access.pattern;
  for (lanes &= pattern.lanes; lanes != 0;) {
    const int lane = sim::first_lane(lanes);
    const auto is_alike = [&](int other) {
      return pattern.offsets[other] == pattern.offsets[lane];
    };
    const LaneMask alike =
        pattern.ascending ? sim::lane_bit(lane) : sim::lanes_where(lanes, is_alike);
    visit(access.region->address + access.offset + pattern.offsets[lane], alike);
    lanes &= ~alike;
  }
}

}  // namespace

void HappensBefore::Knowledge::add(const Knowledge& other) {
  add_to(ordered, other.ordered);
  add_to(fenced_for_block, other.fenced_for_block);
  add_to(fenced_for_device, other.fenced_for_device);
}

HappensBefore::Knowledge HappensBefore::WarpState::known_to_any(LaneMask lanes) const {
  Knowledge known;
  for (const Group& group : groups) {
    if ((group.lanes & lanes) != 0) known.add(group.knowledge);
  }
  return known;
}

void HappensBefore::WarpState::teach(LaneMask lanes, const Knowledge& news) {
  std::vector<Group> taught;
  const auto keep = [&](LaneMask members, const Knowledge& knowledge) {
    if (members == 0) return;
    const auto same = std::ranges::find(taught, knowledge, &Group::knowledge);
    (same != taught.end() ? *same : taught.emplace_back(Group{0, knowledge})).lanes |= members;
  };
  for (Group& group : groups) {
    keep(group.lanes & ~lanes, group.knowledge);
    if ((group.lanes & lanes) != 0) group.knowledge.add(news);
    keep(group.lanes & lanes, group.knowledge);
    lanes &= ~group.lanes;
  }
  keep(lanes, news);
  groups = std::move(taught);
}

void HappensBefore::teach(const sim::Warp& warp, LaneMask lanes, const Knowledge& news) {
  state_of(warp).has_groups = true;
  state_of(warp).warps[warp.index].teach(lanes, news);
}

HappensBefore::Knowledge HappensBefore::gather(const sim::Warp& warp, LaneMask lanes) {
  const BlockState& block = state_of(warp);
  const WarpState& state = block.warps[warp.index];
  Knowledge known = state.known_to_any(lanes);
  auto times = std::make_shared<History::Times>();
  times->fill(state.synchronised);
  ++now_;
  // A thread that has ended holds nobody up, so it counts as having come along.
  for_each_lane(lanes == warp.live ? sim::kAllLanes : lanes,
                [&](int lane) { (*times)[lane] = now_; });
  auto ordered = std::make_shared<History>(known.ordered ? *known.ordered : History());
  ordered->add_block(block.synchronised);
  ordered->add_warp(warp.index, times);
  known.ordered = std::move(ordered);
  return known;
}

// The times that an earlier block left in the slot are older than any of this block's accesses.
void HappensBefore::start_block(const sim::ThreadBlock& block) {
  while (blocks_.size() <= block.slot) blocks_.push_back(std::make_unique<BlockState>());
  BlockState& state = *blocks_[block.slot];
  if (state.has_groups || !state.split_barriers.empty()) state = {};
  state.synchronised = ++now_;
}

void HappensBefore::barrier(const sim::ThreadBlock& block, uint32_t warps) {
  BlockState& state = *blocks_[block.slot];
  const bool whole = (block.live_warps & ~warps) == 0;
  if (whole) state.synchronised = ++now_;
  if (whole && !state.has_groups) return;
  Knowledge known;
  for (const sim::Warp& warp : block.warps) {
    if (whole) known.add(state.warps[warp.index].known_to_any(sim::kAllLanes));
    if (!whole && sim::has_lane(warps, static_cast<int>(warp.index)))
      known.add(gather(warp, warp.live));
  }
  state.has_groups = true;
  for_each_lane(warps, [&](int warp) { state.warps[warp].groups = {{sim::kAllLanes, known}}; });
}

void HappensBefore::arrive(const sim::Warp& warp, LaneMask lanes, uint64_t barrier) {
  state_of(warp).split_barriers[barrier].arriving.add(gather(warp, lanes));
}

void HappensBefore::end_phase(const sim::ThreadBlock& block, uint64_t barrier) {
  Phases& phases = blocks_[block.slot]->split_barriers[barrier];
  phases.ended = phases.arriving;
}

void HappensBefore::depart(const sim::Warp& warp, LaneMask lanes, uint64_t barrier) {
  teach(warp, lanes, state_of(warp).split_barriers[barrier].ended);
}

void HappensBefore::warp_sync(const sim::Warp& warp, LaneMask lanes) {
  if (lanes != warp.live) return teach(warp, lanes, gather(warp, lanes));
  WarpState& state = state_of(warp).warps[warp.index];
  state.synchronised = ++now_;
  if (!state.groups.empty()) state.groups = {{sim::kAllLanes, state.known_to_any(sim::kAllLanes)}};
}

// Lanes that fence together are taken to do so for each other, as they do on every GPU.
void HappensBefore::fence(const sim::Warp& warp, LaneMask lanes, bool block_scope) {
  const SharedHistory fenced = gather(warp, lanes).ordered;
  teach(warp, lanes, {nullptr, fenced, block_scope ? nullptr : fenced});
}

void HappensBefore::acquire(const sim::Access& access) {
  const sim::Warp& warp = *access.warp;
  const auto& own_flags = state_of(warp).flags;
  if (flags_.empty() && own_flags.empty()) return;
  for_each_address(access, sim::kAllLanes, [&](uint64_t address, LaneMask lanes) {
    if (const auto own = own_flags.find(address); own != own_flags.end())
      teach(warp, lanes, own->second);
    if (const auto flag = flags_.find(address); flag != flags_.end())
      teach(warp, lanes, {std::make_shared<const History>(flag->second.flags)});
  });
}

void HappensBefore::publish(uint32_t block, uint64_t flag, const SharedHistory& fenced) {
  Flag& state = flags_[flag];
  if (state.latest == fenced) return;
  state.latest = fenced;
  state.flags.add_flags_of(*fenced);
  state.flags.add_flag(flag, ++now_);
  releases_[block].push_back(
      {now_, flag, std::make_shared<const History>(fenced->without_flags())});
}

void HappensBefore::release(const sim::Access& access) {
  const sim::Warp& warp = *access.warp;
  if (access.op->releases) fence(warp, access.pattern->lanes, access.op->block_scope);
  BlockState& block = state_of(warp);
  for (const Group& group : block.warps[warp.index].groups) {
    const Knowledge& known = group.knowledge;
    if (!known.fenced_for_block) continue;
    for_each_address(access, group.lanes, [&](uint64_t address, LaneMask /*lanes*/) {
      block.flags[address].add({known.fenced_for_block, nullptr, known.fenced_for_device});
      if (known.fenced_for_device && access.space != MemorySpace::kShared)
        publish(warp.block->index, address, known.fenced_for_device);
    });
  }
}

bool HappensBefore::was_released(const Moment& earlier, int lane, const History& acquired) const {
  constexpr ptrdiff_t kLongestSearch = 1024;
  const auto found = releases_.find(earlier.block);
  if (found == releases_.end()) return false;
  const std::vector<Release>& releases = found->second;
  const auto first = std::ranges::upper_bound(releases, earlier.time, {}, &Release::time);
  for (auto release = first; release != releases.end(); ++release) {
    if (release->time > acquired.latest_release()) return false;
    if (release - first == kLongestSearch || (release->accesses->has(earlier, lane) &&
                                              acquired.has_release(release->flag, release->time)))
      return true;
  }
  return false;
}

bool HappensBefore::ordered(const Moment& earlier, int earlier_lane, const sim::Warp& warp,
                            int lane) const {
  const BlockState& block = *blocks_[warp.block->slot];
  const WarpState& state = block.warps[warp.index];
  const bool same_block = earlier.block == static_cast<uint32_t>(warp.block->index);
  if (same_block && earlier.time < block.synchronised) return true;
  if (same_block && earlier.warp == warp.index &&
      (earlier_lane == lane || earlier.time < state.synchronised)) {
    return true;
  }
  for (const Group& group : state.groups) {
    const History* history = group.knowledge.ordered.get();
    if (history == nullptr || !sim::has_lane(group.lanes, lane)) continue;
    return (same_block && history->has(earlier, earlier_lane)) ||
           was_released(earlier, earlier_lane, *history);
  }
  return false;
}

}  // namespace grader::analysis

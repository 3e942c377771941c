// mbarrier, on which cuda::barrier and cuda::pipeline are built. Its state is kept beside the
// block; its eight bytes are only announced, so that a use that races with its initialisation is
// found.
#include "sim/ops/async_copy.h"
#include "sim/ops/ops.h"
#include "sim/unwritten.h"

namespace grader::sim::ops {
namespace {

constexpr int64_t kMostArrivals = (1 << 20) - 1;

void require_shared(Execution& execution, const Op& op, const LaneAccess& access) {
  for_each_lane(access.lanes(), [&](int lane) {
    if (access.region(lane) != nullptr && !access.is_global(lane)) return;
    execution.stop(LaunchEnd::kIllegalAddress, op, lane, {Cause::kBarrierNotShared});
  });
}

LaneAccess resolve_barrier(Execution& execution, const Op& op) {
  require_written(execution, op, 0, ValueUse::kAddress);
  const LaneAccess access(execution, *op.step->memory, execution.site_of(*op.step),
                          addresses_of(execution, op), execution.lanes);
  // A stray lane has been reported, and would leave the others waiting.
  if (access.lanes() != execution.lanes) throw LaunchStopped{LaunchEnd::kIllegalAddress};
  require_shared(execution, op, access);
  return access;
}

Mbarrier& barrier_at(Execution& execution, const Op& op, int lane, uint64_t address) {
  auto& barriers = execution.warp->block->mbarriers;
  const auto found = barriers.find(address);
  if (found == barriers.end()) {
    execution.stop(LaunchEnd::kTrap, op, lane, {Cause::kUnsetBarrier});
  }
  return found->second;
}

// Calls `event` once for each barrier that the lanes use.
void announce(Execution& execution, const LaneAccess& access, LaneMask lanes,
              void (Observer::*event)(const Warp&, LaneMask, uint64_t)) {
  while (lanes != 0) {
    const uint64_t address = access.address(first_lane(lanes));
    const LaneMask alike =
        lanes_where(lanes, [&](int lane) { return access.address(lane) == address; });
    for (Observer* observer : execution.observers.of_accesses)
      (observer->*event)(*execution.warp, alike, address);
    lanes &= ~alike;
  }
}

void announce_phase(Execution& execution, const Op& op, const Mbarrier& barrier, uint64_t address,
                    void (Observer::*event)(const Warp&, const Step&, uint64_t, uint64_t)) {
  if (!execution.warp->code_is_observed) return;
  for (Observer* observer : execution.observers.of_code)
    (observer->*event)(*execution.warp, *op.step, address, barrier.ended_phases);
}

// Follows every change to what is due.
void announce_progress(Execution& execution, Mbarrier& barrier, uint64_t address) {
  ++execution.changes;
  if (barrier.arrivals_due != 0 || barrier.bytes_due != 0) return;
  for (Observer* observer : execution.observers.of_accesses)
    observer->on_phase_end(*execution.warp->block, address);
  barrier.odd_phase = !barrier.odd_phase;
  ++barrier.ended_phases;
  barrier.meeting_warps = std::exchange(barrier.arrived_warps, 0);
  barrier.met_warps = 0;
  barrier.expected_bytes = 0;
  barrier.arrivals_due = barrier.expected;
  barrier.finished_copies.insert(barrier.finished_copies.end(), barrier.copies.begin(),
                                 barrier.copies.end());
  barrier.copies.clear();
}

void note_passed_wait(Execution& execution, Mbarrier& barrier, Site site) {
  ThreadBlock& block = *execution.warp->block;
  const uint32_t own = 1U << execution.warp->index;
  const bool meets = (barrier.meeting_warps & own) != 0;
  for (auto& [address, each] : block.mbarriers) {
    each.arrived_warps &= ~own;
    each.meeting_warps &= ~own;
  }
  if (!meets || ++barrier.met_warps != block.warps.size()) return;
  for (Observer* observer : execution.observers.of_blocks) observer->on_meeting(site);
}

void track_copies(const Warp& warp, Mbarrier& barrier, LaneMask lanes) {
  for (const auto& copy : warp.async_copies) {
    if ((copy->lanes & lanes) != 0) barrier.copies.push_back({copy, lanes});
  }
}

}  // namespace

void mbarrier_init(Execution& execution, const Op& op) {
  const LaneAccess access = resolve_barrier(execution, op);
  require_written(execution, op, 1, ValueUse::kArrivals);
  LaneMask changed = 0;
  for_each_lane(access.lanes(), [&](int lane) {
    const int64_t count = static_cast<int32_t>(execution.input(op, 1, lane));
    if (count < 0 || count > kMostArrivals) {
      execution.stop(LaunchEnd::kTrap, op, lane,
                     {.cause = Cause::kBadArrivalCount, .amount = static_cast<uint64_t>(count)});
    }
    Mbarrier& barrier = execution.warp->block->mbarriers[access.address(lane)];
    if (barrier.expected != count || barrier.arrivals_due != count || barrier.odd_phase)
      changed |= lane_bit(lane);
    barrier = {.expected = count, .arrivals_due = count};
    access.mark_written(lane, 0, op.step->memory->bytes());
  });
  access.announce_access(changed);
}

void mbarrier_invalidate(Execution& execution, const Op& op) {
  const LaneAccess access = resolve_barrier(execution, op);
  for_each_lane(access.lanes(),
                [&](int lane) { execution.warp->block->mbarriers.erase(access.address(lane)); });
}

void mbarrier_arrive(Execution& execution, const Op& op) {
  const LaneAccess access = resolve_barrier(execution, op);
  access.announce_access(access.lanes(), true);
  announce(execution, access, access.lanes(), &Observer::on_arrival);
  if ((op.mode & kTracksCopies) != 0) drop_finished_copies(*execution.warp);
  for_each_lane(access.lanes(), [&](int lane) {
    Mbarrier& barrier = barrier_at(execution, op, lane, access.address(lane));
    const auto arrivals = static_cast<int64_t>(execution.input(op, 1, lane));
    if (arrivals > barrier.arrivals_due) {
      execution.stop(
          LaunchEnd::kTrap, op, lane,
          {.cause = Cause::kTooManyArrivals, .limit = static_cast<uint64_t>(barrier.arrivals_due)});
    }
    const auto bytes = static_cast<int32_t>(execution.input(op, 2, lane));
    barrier.bytes_due += bytes;
    barrier.expected_bytes += std::max(bytes, 0);
    if (op.outputs != 0)
      execution.set_output(op, 0, lane,
                           uint64_t{barrier.odd_phase} << kTokenParityBit | barrier.arrivals_due);
    barrier.arrivals_due -= arrivals;
    if (arrivals != 0) barrier.arrived_warps |= 1U << execution.warp->index;
    if ((op.mode & kDropsOut) != 0) barrier.expected -= arrivals;
    if ((op.mode & kTracksCopies) != 0) {
      track_copies(*execution.warp, barrier, lane_bit(lane));
      announce_phase(execution, op, barrier, access.address(lane), &Observer::on_copies_signal);
    }
    announce_progress(execution, barrier, access.address(lane));
  });
}

void mbarrier_test(Execution& execution, const Op& op) {
  const LaneAccess access = resolve_barrier(execution, op);
  require_written(execution, op, 1, ValueUse::kWait);
  access.announce_access(0, true);
  LaneMask departing = 0;
  const Site site = execution.kernel.uses_async_proxy ? execution.caller_of(*op.step)
                                                      : execution.site_of(*op.step);
  for_each_lane(access.lanes(), [&](int lane) {
    Mbarrier& barrier = barrier_at(execution, op, lane, access.address(lane));
    const bool ended = ((execution.input(op, 1, lane) >> op.mode & 1) != 0) != barrier.odd_phase;
    execution.set_output(op, 0, lane, ended ? 1 : 0);
    Warp& warp = *execution.warp;
    warp.awaited_mbarrier = ended ? std::nullopt : std::optional(access.address(lane));
    if (!ended) return wait_for_change(execution, *access.region(lane), site);
    if (departing == 0) {
      const bool is_stale = std::exchange(barrier.seen_phases[warp.index], barrier.ended_phases) ==
                            barrier.ended_phases;
      barrier.stale_waits[warp.index] = is_stale ? site : kNoSite;
      note_passed_wait(execution, barrier, site);
    }
    std::erase_if(barrier.boxes,
                  [&](const Mbarrier::Box& box) { return box.phase < barrier.ended_phases; });
    for (const Mbarrier::Tracked& tracked : barrier.finished_copies)
      finish_copy(execution, *tracked.copy, tracked.lanes);
    barrier.finished_copies.clear();
    announce_phase(execution, op, barrier, access.address(lane), &Observer::on_phase_seen);
    departing |= lane_bit(lane);
  });
  announce(execution, access, departing, &Observer::on_departure);
}

void deliver_to_mbarrier(Execution& execution, const Op& op, int lane, uint64_t bytes,
                         const std::vector<Mbarrier::Tracked>& copies,
                         std::optional<Mbarrier::Box> box) {
  const uint64_t address = execution.input(op, op.step->inputs.size() - 1, lane) & UINT32_MAX;
  Mbarrier& barrier = barrier_at(execution, op, lane, address);
  if (box) barrier.boxes.emplace_back(*box).phase = barrier.ended_phases;
  barrier.copies.insert(barrier.copies.end(), copies.begin(), copies.end());
  barrier.bytes_due -= static_cast<int64_t>(bytes);
  announce_phase(execution, op, barrier, address, &Observer::on_copies_signal);
  for (Observer* observer : execution.observers.of_accesses)
    observer->on_arrival(*execution.warp, lane_bit(lane), address);
  announce_progress(execution, barrier, address);
}

}  // namespace grader::sim::ops

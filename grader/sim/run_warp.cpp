#include "sim/run_warp.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "isa/vectorised.h"
#include "sim/calls.h"
#include "sim/collectives.h"
#include "sim/paths.h"
#include "sim/unwritten.h"

namespace grader::sim {
namespace {

// Instructions after which a warp gives way, so that no loop keeps the others from running.
constexpr uint64_t kTurn = 1 << 20, kUnfairTurn = 1 << 14;

constexpr uint64_t kObservedInstructions = 1 << 15;

enum class PathStop : uint8_t { kLeft, kPolling, kGivingWay, kInterrupted };

inline void execute(Execution& execution, const Op& op) {
  if (op.run != nullptr) {
    op.run(execution, op);
  } else {
    op.compute(execution.files, op.slots, op.mode);
  }
}

// Operations write all 32 lanes, so the idle lanes' values are put back afterwards.
void execute_keeping_idle_lanes(Execution& execution, const Op& op) {
  constexpr size_t kRow = bytes_of(Width::k64);
  std::vector<std::byte>& saved = execution.saved_rows;
  if (saved.size() < op.outputs * kRow) saved.resize(op.outputs * kRow);
  const std::vector<Value>& outputs = op.step->outputs;
  for (size_t index = 0; index < op.outputs; ++index) {
    std::memcpy(&saved[index * kRow], execution.files.at<std::byte>(op.slots[index]),
                bytes_of(outputs[index].width));
  }
  execute(execution, op);
  for (size_t index = 0; index < op.outputs; ++index) {
    copy_lanes(execution.files.at<std::byte>(op.slots[index]), &saved[index * kRow],
               outputs[index].width, ~execution.lanes);
  }
}

// The same for the usual operation, which has one output.
template <class Lane>
void execute_keeping_idle_row(Execution& execution, const Op& op) {
  Lane* const row = execution.files.at<Lane>(op.slots[0]);
  alignas(32) PerLane<Lane> before;
  for (int lane = 0; lane < kLanes; ++lane) before[lane] = row[lane];
  execute(execution, op);
  const LaneMask lanes = execution.lanes;
  for (int lane = 0; lane < kLanes; ++lane) {
    const Lane idle = (lanes & kLaneBits[lane]) == 0 ? ~Lane{0} : 0;
    row[lane] ^= (row[lane] ^ before[lane]) & idle;
  }
}

void execute_keeping_idle_predicate(Execution& execution, const Op& op) {
  LaneMask& bits = *execution.files.at<LaneMask>(op.slots[0]);
  const LaneMask before = bits;
  execute(execution, op);
  bits ^= (bits ^ before) & ~execution.lanes;
}

// By the width of the output.
const std::array<Handler, 3> kKeepingIdleLanes = {
    execute_keeping_idle_predicate, isa::vectorised<execute_keeping_idle_row<uint32_t>>(),
    isa::vectorised<execute_keeping_idle_row<uint64_t>>()};

inline void execute_keeping_needed_lanes(Execution& execution, const Op& op, bool diverged) {
  if (!diverged || !op.keeps_idle_lanes) return execute(execution, op);
  if (op.outputs != 1) return execute_keeping_idle_lanes(execution, op);
  kKeepingIdleLanes[static_cast<int>(op.first_output)](execution, op);
}

inline void execute_with_care(Execution& execution, const Op& op, const Warp& warp, bool diverged) {
  if (warp.holds_unwritten) spread_unwritten(execution, op);
  execute_keeping_needed_lanes(execution, op, diverged);
}

inline void execute_from(Execution& execution, const Op* op, const BasicBlock& block,
                         const Warp& warp) {
  const bool diverged = execution.lanes != warp.live;
  const Op* const end = block.ops.data() + block.ops.size();
  if (!diverged) {
    for (; op != end && !warp.holds_unwritten; ++op) execute(execution, *op);
  }
  for (; op != end; ++op) execute_with_care(execution, *op, warp, diverged);
}

[[gnu::always_inline]] inline void execute_natively(Execution& execution,
                                                    const NativeCode::Block& native,
                                                    const BasicBlock& block, const Warp& warp) {
  const LaneMask lanes = execution.lanes;
  const bool diverged = lanes != warp.live;
  const std::vector<native::Code>& entries =
      diverged ? native.keeping_idle_lanes : native.for_whole_warp;
  for (size_t index = 0, count = entries.size(); index < count; ++index) {
    if (const native::Code code = entries[index]) {
      index = code(execution.files, execution.access_caches.data(), lanes, warp.author);
      if (index == count) return;
    }
    execute_keeping_needed_lanes(execution, block.ops[index], diverged);
    if (warp.holds_unwritten) [[unlikely]]
      return execute_from(execution, block.ops.data() + index + 1, block, warp);
  }
}

// Those that follow the block's operation before `next`, up to that one's own or the block's end.
void announce_steps(const Execution& execution, const BasicBlock& block, size_t next) {
  const std::span<const Step> steps = execution.frame->function->steps_of(block);
  const Step* const end =
      next < block.ops.size() ? block.ops[next].step + 1 : steps.data() + steps.size();
  for (const Step* step = next == 0 ? steps.data() : block.ops[next - 1].step + 1; step != end;
       ++step)
    execution.observers.of_steps->on_step(execution, *step);
}

// False when the schedule interrupts it. The path is then left to go on before the warp's others,
// with which it shares its temporary registers.
bool execute_in_turns(Execution& execution, Warp& warp, Path path, bool may_interrupt) {
  const BasicBlock& block = path.frame->function->blocks[path.block];
  Observer* const stepper = execution.observers.of_steps;
  ++execution.patterns.tick;
  while (path.op < block.ops.size()) {
    if (stepper != nullptr) announce_steps(execution, block, path.op);
    const Op& op = block.ops[path.op++];
    execution.held.show_what_is_needed(execution, op);
    execute_with_care(execution, op, warp, path.lanes != warp.live);
    if (stepper != nullptr) stepper->on_operation_end(execution, op);
    if (op.step->memory && may_interrupt && !execution.polled &&
        execution.turns.interrupt_after(warp, *op.step->memory, execution.site_of(*op.step))) {
      warp.paths.push_back(path);
      return false;
    }
  }
  if (stepper != nullptr) announce_steps(execution, block, path.op);
  return true;
}

// Lanes of one warp may drift apart wherever nothing makes them meet.
bool drifts_apart(Execution& execution, Warp& warp, const BasicBlock& block, uint32_t at) {
  const LaneMask leading = execution.turns.lanes_to_lead(block, execution.lanes);
  if (leading == 0) return false;
  warp.add_path(execution.frame, at, execution.lanes & ~leading);
  warp.add_path(execution.frame, at, leading);
  return true;
}

void announce_divergence(Execution& execution, const Step& step, LaneMask taken) {
  if (step.in_library) return;
  for (Observer* observer : execution.observers.of_divergence) {
    observer->on_divergence(*execution.warp, execution.site_of(step), execution.lanes, taken);
  }
}

void diverge(Execution& execution, const BasicBlock& block, LaneMask taken) {
  Warp& warp = *execution.warp;
  announce_divergence(execution, *block.ending.step, taken);
  if (!execution.turns.keep_lanes_apart())
    expect_at(warp, execution.frame, block.reconverges_at, execution.lanes);
  warp.add_path(execution.frame, block.taken, taken);
  warp.add_path(execution.frame, block.next, execution.lanes & ~taken);
  if (execution.turns.reverse_lanes()) std::swap(warp.paths.back(), warp.paths.end()[-2]);
}

void follow_switch(Execution& execution, const BasicBlock& block) {
  const auto target_of = [&](int lane) {
    const uint64_t entry = execution.input(block.ending, 0, lane);
    return block.successors[std::min<uint64_t>(entry, block.successors.size() - 1)];
  };
  require_written(execution, block.ending, 0, ValueUse::kBranch);
  for (LaneMask left = execution.lanes; left != 0;) {
    const uint32_t target = target_of(first_lane(left));
    const LaneMask lanes = lanes_where(left, [&](int lane) { return target_of(lane) == target; });
    if (left == execution.lanes && lanes != left) {
      announce_divergence(execution, *block.ending.step, lanes);
      expect_at(*execution.warp, execution.frame, block.reconverges_at, left);
    }
    execution.warp->add_path(execution.frame, target, lanes);
    left &= ~lanes;
  }
}

// Carries out what ends the block, unless that is a branch. Returns where the lanes go on together,
// or kNoBlock when they have been left as other paths, or have ended.
uint32_t follow_other_flow(Execution& execution, Warp& warp, const BasicBlock& block, uint32_t at) {
  switch (block.flow) {
    case Flow::kBranch:
    case Flow::kNext:
    case Flow::kJump:
      return block.next;
    case Flow::kSwitch:
      follow_switch(execution, block);
      break;
    case Flow::kCall:
      call_function(execution, block);
      break;
    case Flow::kReturn:
      return_from_function(execution, block);
      break;
    case Flow::kExit:
      exit_lanes(execution, execution.lanes);
      break;
    case Flow::kBarrier:
      warp.add_path(execution.frame, at, execution.lanes, Path::State::kAtBarrier);
      break;
    case Flow::kCollective:
      if (try_collective(execution, block)) return block.next;
      warp.add_path(execution.frame, at, execution.lanes, Path::State::kAtCollective);
      break;
  }
  return kNoBlock;
}

// A warp that comes back to a counter for more work lets the less busy ones draw first.
bool gives_way(Execution& execution, Warp& warp, const BasicBlock& block) {
  if (!execution.uses_result(*block.ops.front().step)) return false;
  warp.gave_way = !warp.gave_way && warp.counter_draws++ > 0;
  execution.shares_out_work |= warp.gave_way;
  return warp.gave_way;
}

void announce_trail(Execution& execution) {
  const size_t length = std::exchange(execution.trail_length, 0);
  if (Observer* const observer = execution.observers.of_trails)
    observer->on_trail(*execution.warp, {execution.trail.data(), length});
}

// Runs the basic blocks of one path's function.
template <bool kFair>
class PathRunner {
 public:
  PathRunner(Execution& execution, Warp& warp, Frame& frame)
      : execution_(execution), warp_(warp), frame_(frame), first_(frame.function->first_block) {
    execution.enter(frame);
  }

  PathStop run(const Path& path, uint64_t turn_end, bool may_interrupt) {
    execution_.lanes = path.lanes;
    const uint64_t lane_count = count_lanes(path.lanes);
    Join* const join = join_of(warp_, path.lanes);
    const uint32_t join_at = join != nullptr && join->frame == &frame_ ? join->block : kNoBlock;
    uint32_t at = path.block;
    if (!kFair && path.op != 0) {
      if (!execute_in_turns(execution_, warp_, path, may_interrupt)) return PathStop::kInterrupted;
      at = follow(blocks_[at], at);
    }
    while (at != join_at && at != kNoBlock) {
      const BasicBlock& block = blocks_[at];
      if (execution_.polled || warp_.instructions > turn_end ||
          (kFair && block.gives_way && gives_way(execution_, warp_, block))) [[unlikely]] {
        const bool polled = std::exchange(execution_.polled, false);
        warp_.paths.insert(polled ? warp_.paths.begin() : warp_.paths.end(),
                           {&frame_, at, path.lanes});
        return polled ? PathStop::kPolling : PathStop::kGivingWay;
      }
      if (!kFair && drifts_apart(execution_, warp_, block, at)) return PathStop::kLeft;
      begin(block, at, lane_count);
      if constexpr (kFair) {
        execute_block(block, at);
      } else if (!execute_in_turns(execution_, warp_, {&frame_, at, path.lanes}, may_interrupt)) {
        return PathStop::kInterrupted;
      }
      at = block.flow == Flow::kNext ? block.next : follow(block, at);
    }
    if (at != kNoBlock) arrive(warp_, *join, path.lanes);
    return PathStop::kLeft;
  }

 private:
  [[gnu::always_inline]] void begin(const BasicBlock& block, uint32_t at, uint64_t lane_count) {
    if (is_observed_) [[unlikely]]
      observe(block);
    execution_.trail[execution_.trail_length] = first_ + at;
    if (++execution_.trail_length == execution_.trail.size()) announce_trail(execution_);
    ++runs_[at].warps;
    runs_[at].lanes += lane_count;
    warp_.instructions += block.instructions;
  }

  [[gnu::noinline]] void observe(const BasicBlock& block) {
    is_observed_ = warp_.code_is_observed = warp_.instructions < kObservedInstructions;
    if (!is_observed_) return;
    for (Observer* observer : execution_.observers.of_code)
      observer->on_code(warp_, frame_, block, execution_.lanes);
    warp_.arithmetic += block.arithmetic;
  }

  [[gnu::always_inline]] void execute_block(const BasicBlock& block, uint32_t at) {
    ++execution_.patterns.tick;
    if (native_ != nullptr && !warp_.holds_unwritten)
      return execute_natively(execution_, native_[first_ + at], block, warp_);
    if (execution_.observers.of_steps == nullptr) [[likely]]
      return execute_from(execution_, block.ops.data(), block, warp_);
    execute_in_turns(execution_, warp_, {&frame_, at, execution_.lanes}, false);
  }

  // Both sides of a short `if`, in the order that their paths would have had.
  void run_both_sides(const BasicBlock& branch, LaneMask taken) {
    announce_divergence(execution_, *branch.ending.step, taken);
    const LaneMask lanes = execution_.lanes;
#pragma GCC unroll 2
    for (int side = 0; side < 2; ++side) {
      const bool is_taken = side == 1;
      execution_.lanes = is_taken ? taken : lanes & ~taken;
      const uint64_t lane_count = count_lanes(execution_.lanes);
      for (uint32_t at = is_taken ? branch.taken : branch.next; at != branch.reconverges_at;
           at = blocks_[at].next) {
        begin(blocks_[at], at, lane_count);
        execute_block(blocks_[at], at);
      }
    }
    execution_.lanes = lanes;
  }

  [[gnu::always_inline]] uint32_t follow(const BasicBlock& block, uint32_t at) {
    if (block.flow != Flow::kBranch) return follow_other_flow(execution_, warp_, block, at);
    const Step& step = *block.ending.step;
    const LaneMask holds = *execution_.files.at<LaneMask>(block.ending.input(0));
    const LaneMask taken = (block.negated ? ~holds : holds) & execution_.lanes;
    if (warp_.holds_unwritten && !step.in_library)
      require_written(execution_, block.ending, 0, ValueUse::kBranch);
    warp_.last_branch = &step;
    if (block.bypassed_barrier != kNoSite) {
      warp_.bypassing |= block.bypasses_when_taken ? taken : execution_.lanes & ~taken;
      warp_.bypass = &block;
    }
    if (taken == 0) return block.next;
    if (taken == execution_.lanes) return block.taken;
    if (kFair && block.has_straight_sides && execution_.trial != nullptr) {
      run_both_sides(block, taken);
      return block.reconverges_at;
    }
    diverge(execution_, block, taken);
    return kNoBlock;
  }

  Execution& execution_;
  Warp& warp_;
  Frame& frame_;
  const uint32_t first_;
  const BasicBlock* const blocks_ = frame_.function->blocks.data();
  BlockRuns* const runs_ = &execution_.block_runs[first_];
  const NativeCode::Block* const native_ =
      execution_.trial != nullptr ? execution_.trial->native.blocks() : nullptr;
  bool is_observed_ = warp_.block->index == 0;
};

bool take_ready_path(Warp& warp, Path& taken) {
  for (size_t index = warp.paths.size(); index-- > 0;) {
    if (warp.paths[index].state != Path::State::kReady) continue;
    // Member by member, since it was written so, and a wider read would stall the processor.
    const volatile Path& ready = warp.paths[index];
    taken = {ready.frame, ready.block, ready.lanes, Path::State::kReady, ready.op};
    for (; index + 1 < warp.paths.size(); ++index) warp.paths[index] = warp.paths[index + 1];
    warp.paths.pop_back();
    return true;
  }
  return false;
}

WarpStop run_turn(Execution& execution, Warp& warp) {
  execution.polled = false;
  const bool fair = execution.turns.are_fair();
  const uint64_t allowed = execution.instructions_at_limit - execution.instructions;
  const uint64_t turn_end = warp.instructions + std::min(fair ? kTurn : kUnfairTurn, allowed);
  uint64_t changes_at_poll = UINT64_MAX;
  size_t idle_polls = 0;
  for (Path path; warp.live != 0;) {
    if (!take_ready_path(warp, path)) {
      const bool together_at_barrier = warp.paths.size() == 1 && warp.paths[0].lanes == warp.live &&
                                       warp.paths[0].state == Path::State::kAtBarrier;
      if (together_at_barrier) return WarpStop::kAtBarrier;
      if (complete_a_collective(execution) || release_a_join(warp)) continue;
      for (const Path& waiting : warp.paths) {
        if (waiting.state == Path::State::kAtCollective)
          report_stuck_collective(execution, waiting);
      }
      return WarpStop::kAtBarrier;
    }
    const PathStop stop =
        fair ? PathRunner<true>(execution, warp, *path.frame).run(path, turn_end, false)
             : PathRunner<false>(execution, warp, *path.frame).run(path, turn_end, idle_polls == 0);
    if (stop == PathStop::kInterrupted) return WarpStop::kInterrupted;
    if (stop == PathStop::kGivingWay) return WarpStop::kGivingWay;
    if (stop != PathStop::kPolling) continue;
    // What these lanes wait for may be up to other lanes of the same warp.
    idle_polls =
        std::exchange(changes_at_poll, execution.changes) == execution.changes ? idle_polls + 1 : 1;
    if (complete_a_collective(execution)) continue;
    if (idle_polls >= warp.paths.size() && !release_a_join(warp)) return WarpStop::kPolling;
  }
  return WarpStop::kEnded;
}

}  // namespace

WarpStop run_warp(Execution& execution, Warp& warp) {
  execution.enter(warp);
  const WarpStop stop = run_turn(execution, warp);
  announce_trail(execution);
  return stop;
}

}  // namespace grader::sim

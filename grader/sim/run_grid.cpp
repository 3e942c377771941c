// Starts a grid's blocks in order, and chooses the warp that runs next.
#include <algorithm>
#include <numbers>
#include <numeric>
#include <queue>
#include <utility>

#include "sim/addresses.h"
#include "sim/barriers.h"
#include "sim/busiest_loop.h"
#include "sim/calls.h"
#include "sim/mbarrier_faults.h"
#include "sim/ops/async_copy.h"
#include "sim/ops/ops.h"
#include "sim/requests.h"
#include "sim/run_warp.h"

namespace grader::sim {
namespace {

// More become resident only when all of these wait.
constexpr uint64_t kFairlySharingBlocks = 64;
// So that waiting warps do not crowd out working ones.
constexpr uint64_t kPollDelay = 500;
// Polls by each waiting warp, with nothing changing, that make a deadlock.
constexpr uint64_t kPatience = 200;
constexpr uint64_t kInstructionsBetweenPauses = 1 << 19;

// Steps of the golden ratio spread a sample evenly, however short it turns out. A block that waits
// may wait for an earlier one, so such kernels keep their order.
uint64_t stride_through_grid(const Execution& execution) {
  const auto waits = [](const Step& step) { return step.memory && step.memory->may_spin; };
  const auto has_waits = [&](const auto& function) {
    return std::ranges::any_of(function->steps, waits);
  };
  if (execution.limits.sampled_instructions == 0 ||
      std::ranges::any_of(execution.kernel.functions, has_waits))
    return 1;
  const uint64_t blocks = execution.launch.grid.volume();
  auto stride = static_cast<uint64_t>(static_cast<double>(blocks) / std::numbers::phi) + 1;
  while (std::gcd(stride, blocks) != 1) ++stride;
  return stride;
}

}  // namespace

class Scheduler {
 public:
  explicit Scheduler(Execution& execution)
      : execution_(execution),
        kernel_(execution.kernel),
        threads_(execution.launch.block.volume()) {
    for (uint32_t warp = 0; warp * kLanes < threads_; ++warp) {
      execution.warp_specials.push_back(warp_specials(execution.launch.block, warp));
    }
    if (execution.launch.cooperative) {
      Region& workspace = execution.memory.allocate(kWorkspaceBytes, "the grid's barrier");
      workspace.written.mark(0, kWorkspaceBytes);
      workspace_ = workspace.address;
    }
  }

  // Blocks run one after another until a warp waits for another or comes back to a work counter;
  // then more become resident, and the warp that has done least goes on.
  void run_fairly() {
    while (true) {
      const bool all_wait = idle_polls_ > 2 * parked_.size();
      // Spinning is counted, so no block of a cooperative launch is left to wait for another to
      // start.
      const uint64_t room = all_wait || execution_.launch.cooperative
                                ? execution_.limits.resident_blocks
                                : std::min(kFairlySharingBlocks, execution_.limits.resident_blocks);
      if (next_block_ < execution_.launch.grid.volume() && (all_wait || !has_sample()) &&
          (resident_ < room || parked_.empty())) {
        run_ready_warps(admit());
      } else if (parked_.empty()) {
        return;
      } else {
        now_ = parked_.top().rank;
        Warp& warp = take_parked();
        warp.block->ready_warps |= 1U << warp.index;
        run_ready_warps(*warp.block);
      }
    }
  }

  // As many blocks are resident as the GPU could hold, and Turns ranks their warps.
  void run_by_rank() {
    while (true) {
      while (next_block_ < execution_.launch.grid.volume() &&
             resident_ < execution_.limits.resident_blocks) {
        park_ready_warps(admit());
      }
      if (parked_.empty()) break;
      // A loop that is not recognised as waiting may be waiting all the same.
      if (long_turns_ + idle_polls_ > 2 * parked_.size() + 2) {
        if (execution_.held.show_all()) idle_polls_ = 0;
        long_turns_ = 0;
      }
      Warp& warp = take_parked();
      run_one(warp);
      park_ready_warps(*warp.block);
      end_if_done(*warp.block);
    }
  }

  void run_one_by_one(uint64_t first, uint64_t end) {
    forget_earlier_blocks();
    for (next_block_ = first; next_block_ < end;) {
      run_ready_warps(admit());
      while (!parked_.empty()) {
        if (idle_polls_ != 0 || execution_.shares_out_work) throw TrialEnded{};
        Warp& warp = take_parked();
        warp.block->ready_warps |= 1U << warp.index;
        run_ready_warps(*warp.block);
      }
    }
  }

 private:
  static constexpr uint64_t kWorkspaceBytes = 256;

  struct Parked {
    uint64_t rank, order;
    Warp* warp;
    bool operator<(const Parked& other) const {
      return std::tie(rank, order) > std::tie(other.rank, other.order);
    }
  };

  // Blocks that draw their work from a counter would each do more if fewer ran.
  [[nodiscard]] bool has_sample() const {
    const uint64_t enough = execution_.limits.sampled_instructions;
    if (enough == 0 || execution_.instructions < enough) return false;
    const uint64_t whole = execution_.instructions / next_block_ * execution_.launch.grid.volume();
    return whole > execution_.limits.unsampled_instructions && execution_.changes != 0 &&
           !execution_.shares_out_work && !execution_.launch.cooperative;
  }

  [[nodiscard]] uint64_t index_of(uint64_t turn) const {
    if (stride_ == 1) return turn;
    return static_cast<unsigned __int128>(turn + 1) * stride_ % execution_.launch.grid.volume();
  }

  // Garbage can steer the maths library, and what is cached decides which requests are batched.
  void forget_earlier_blocks() {
    execution_.patterns.clear();
    for (AccessCache& cache : execution_.access_caches) cache.new_shapes = cache.shapes_to_skip = 0;
    for (const auto& frame : execution_.frames)
      std::fill_n(frame->registers.data(), frame->function->frame_bytes, std::byte{});
    for (const auto& block : blocks_) {
      for (const auto& region : block->shared) {
        if (region) std::fill_n(region->data, region->size, std::byte{});
      }
      for (Warp& warp : block->warps) std::ranges::fill(warp.local.bytes, std::byte{});
    }
  }

  std::unique_ptr<ThreadBlock> make_block() {
    const Launch& launch = execution_.launch;
    auto block = std::make_unique<ThreadBlock>();
    block->slot = blocks_.size();
    block->specials = block_specials(launch, workspace_, kernel_.static_shared_bytes);
    block->warps.resize(execution_.warp_specials.size());
    for (const auto& [number, name, static_bytes, address, symbol] : kernel_.shared) {
      if (block->shared.size() <= number) block->shared.resize(number + 1);
      const uint64_t bytes = number == 0 ? launch.dynamic_shared_bytes : static_bytes;
      auto& region = block->shared[number] =
          std::make_unique<Region>(Region{.name = name,
                                          .space = MemorySpace::kShared,
                                          .id = number,
                                          .address = address,
                                          .size = bytes,
                                          .storage = ZeroedArray<std::byte>(bytes)});
      region->data = region->storage.data();
    }
    return block;
  }

  ThreadBlock& admit() {
    if (spare_.empty()) {
      blocks_.push_back(make_block());
      spare_.push_back(blocks_.back().get());
      parked_in_.push_back(0);
    }
    ThreadBlock& block = *spare_.back();
    spare_.pop_back();
    ++resident_;
    block.index = index_of(next_block_++);
    set_block_position(block.specials, position_in(execution_.launch.grid, block.index),
                       block.index);
    for (const auto& region : block.shared) {
      if (region) region->written.reset(region->size);
    }
    if (!block.stored_origins.empty()) block.stored_origins.clear();
    block.first_exited.reset();
    block.barriers = {};
    block.mbarriers.clear();
    block.live_warps = block.ready_warps = kAllLanes >> (kLanes - block.warps.size());
    for (uint32_t index = 0; index < block.warps.size(); ++index) start(block, index);
    for (Observer* observer : execution_.observers.of_blocks) observer->on_block_start(block);
    block.announces_each_request = execution_.observers.need_program_order;
    for (Observer* observer : execution_.observers.of_requests)
      block.announces_each_request |= observer->follows_each_request(block);
    if (block.announces_each_request) announce_all_batches(execution_);
    return block;
  }

  void start(ThreadBlock& block, uint32_t index) {
    Warp& warp = block.warps[index];
    warp.block = &block;
    warp.index = index;
    warp.author = block.index * kLanes + index;
    warp.live = kAllLanes >> (kLanes - std::min<uint32_t>(kLanes, threads_ - index * kLanes));
    warp.holds_unwritten = warp.code_is_observed = warp.gave_way = warp.has_stalled = false;
    warp.instructions = warp.arithmetic = warp.counter_draws = 0;
    warp.waited = now_;
    warp.recent_polls = {};
    warp.last_branch = nullptr;
    warp.bypassing = 0;
    warp.async_copies.clear();
    warp.awaited_mbarrier.reset();
    if (kernel_.uses_async_proxy) warp.products = {}, warp.own_registers = {};
    if (kernel_.has_compare_and_swap) warp.narrow_addresses = {};
  }

  void run_ready_warps(ThreadBlock& block) {
    while (block.ready_warps != 0) {
      Warp& warp = block.warps[first_lane(block.ready_warps)];
      block.ready_warps &= block.ready_warps - 1;
      run_one(warp);
    }
    end_if_done(block);
  }

  void park(Warp& warp, uint64_t rank) {
    parked_.push({rank, parkings_++, &warp});
    ++parked_in_[warp.block->slot];
  }

  void park_ready_warps(ThreadBlock& block) {
    for_each_lane(std::exchange(block.ready_warps, 0), [&](int index) {
      park(block.warps[index], execution_.turns.rank_of_ready(block.warps[index]));
    });
  }

  Warp& take_parked() {
    Warp& warp = *parked_.top().warp;
    parked_.pop();
    if (idle_polls_ > kPatience * (parked_.size() + kPatience)) report_endless_wait(warp);
    --parked_in_[warp.block->slot];
    return warp;
  }

  void end_if_done(ThreadBlock& block) {
    if (block.live_warps != 0) {
      if (parked_in_[block.slot] == 0) report_stuck_barrier(execution_, block);
      return;
    }
    if (kernel_.uses_async_proxy) ops::check_registers(execution_, block);
    for (Observer* observer : execution_.observers.of_blocks) observer->on_block_end(block);
    ++execution_.ended_blocks;
    if (execution_.limits.per_block)
      execution_.instructions_at_limit = execution_.instructions + execution_.limits.instructions;
    spare_.push_back(&block);
    --resident_;
  }

  void run_one(Warp& warp) {
    ThreadBlock& block = *warp.block;
    // Opened this late so that warps without barriers all use one frame, which stays in the cache.
    if (warp.paths.empty()) {
      execution_.enter(warp);
      warp.add_path(&open_frame(execution_, kernel_.entry(), warp.live, nullptr), 0, warp.live);
    }
    const uint64_t instructions = warp.instructions, changes = execution_.changes;
    const WarpStop stop = run_warp(execution_, warp);
    execution_.instructions += warp.instructions - instructions;
    if (execution_.changes != changes || stop == WarpStop::kGivingWay) idle_polls_ = 0;
    if (stop == WarpStop::kEnded) {
      if (!warp.bulk_stores.empty()) ops::end_bulk_stores(execution_);
      block.live_warps &= ~(1U << warp.index);
      if (block.ready_warps == 0 && block.live_warps != 0)
        release_complete_barriers(execution_, block);
    } else if (stop == WarpStop::kAtBarrier) {
      arrive_at_barrier(execution_);
    } else if (stop == WarpStop::kInterrupted) {
      park(warp, execution_.turns.rank_of_interrupted());
    } else {
      ++(stop == WarpStop::kPolling ? idle_polls_ : long_turns_);
      warp.waited += stop == WarpStop::kPolling ? kPollDelay : 0;
      park(warp, execution_.turns.are_fair() ? warp.clock() : Turns::kLast);
    }
    if (execution_.instructions > execution_.instructions_at_limit) report_limit(warp);
    if (execution_.instructions < next_pause_) return;
    // The first ones come early, so that a trial that must fail does so at little cost.
    next_pause_ =
        execution_.instructions + std::min(execution_.instructions, kInstructionsBetweenPauses);
    if (execution_.on_pause) execution_.on_pause();
  }

  [[noreturn]] void report_limit(const Warp& warp) const {
    const Site loop = busiest_loop(execution_);
    execution_.findings.stop(
        LaunchEnd::kOverLimit, loop, kNoSite,
        {.cause = loop != kNoSite ? Cause::kEndlessLoop : Cause::kOutOfInstructions,
         .actor = execution_.thread(warp.live != 0 ? first_lane(warp.live) : 0),
         .limit = execution_.limits.instructions});
  }

  [[noreturn]] void report_endless_wait(Warp& warp) {
    report_if_stuck_at_mbarrier(execution_, *warp.block);
    execution_.enter(warp);
    const bool some_never_started = next_block_ < execution_.launch.grid.volume();
    execution_.findings.stop(
        LaunchEnd::kDeadlock, warp.poll_site, kNoSite,
        {.cause = some_never_started ? Cause::kWaitForUnstartedBlock : Cause::kEndlessWait,
         .actor = execution_.thread(first_lane(warp.paths.front().lanes)),
         .place = {warp.polled_region->name}});
  }

  Execution& execution_;
  const Kernel& kernel_;
  uint32_t threads_;
  uint64_t stride_ = stride_through_grid(execution_);
  uint64_t workspace_ = 0;
  std::vector<std::unique_ptr<ThreadBlock>>& blocks_ = execution_.blocks;
  std::vector<ThreadBlock*> spare_;
  std::vector<uint32_t> parked_in_;  // By slot.
  std::priority_queue<Parked> parked_;
  uint64_t next_block_ = 0, resident_ = 0, parkings_ = 0, now_ = 0;
  uint64_t idle_polls_ = 0, long_turns_ = 0, next_pause_ = 1000;
};

void load_arguments(const Execution& execution) {
  const ParameterLayout& layout = execution.kernel.parameters;
  std::byte* arguments = execution.module.symbol(kParameterBuffer).data;
  for (size_t index = 0; index < layout.offsets.size(); ++index) {
    std::copy_n(execution.launch.arguments[index].data(), layout.sizes[index],
                arguments + layout.offsets[index]);
  }
}

BlockRanges::BlockRanges(Execution& execution)
    : scheduler_(std::make_unique<Scheduler>(execution)) {}
BlockRanges::~BlockRanges() = default;
void BlockRanges::run(uint64_t first, uint64_t end) { scheduler_->run_one_by_one(first, end); }

void run_grid(Execution& execution) {
  load_arguments(execution);
  if (execution.turns.are_fair()) return Scheduler(execution).run_fairly();
  Scheduler(execution).run_by_rank();
  execution.held.show_all();
}

}  // namespace grader::sim

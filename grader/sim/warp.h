// The state of running threads: call frames, a warp's diverged paths, and a block's barriers.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/addresses.h"
#include "sim/code.h"
#include "sim/region.h"
#include "sim/specials.h"
#include "support/rounding.h"

namespace grader::sim {

// Where a value that nobody wrote came from.
struct Origin {
  Cause cause = Cause::kUnsetVariable;
  bool computed = false;  // Arithmetic was done on it, so it is no padding.
  Site site = kNoSite;
  const Region* region = nullptr;
  uint32_t group = 0;  // Of the wgmma that is still computing it.
};

struct Unwritten {
  LaneMask lanes = 0;
  Origin origin;
  LaneMask partly = 0;  // Other lanes, in which only the frame's `unset_bits` are.
};

struct Frame {
  const Function* function = nullptr;
  std::byte* constants = nullptr;
  Frame* caller = nullptr;
  const BasicBlock* call = nullptr;  // The caller's block that made the call.
  Site site = kNoSite;               // The innermost user's line among the callers.
  uint32_t depth = 0;
  uint32_t local_start = 0;  // In each thread's stack.
  LaneMask lanes = 0;        // Those that have not returned.
  ZeroedArray<std::byte> registers;
  std::vector<Unwritten> unwritten;  // By row of `registers`; empty until one is.
  std::unordered_map<Slot, PerLane<uint64_t>> unset_bits;
  std::vector<uint32_t> stack_tops;  // By lane: where its locals end, once any has used alloca.

  [[nodiscard]] uint32_t local_bytes() const {
    if (stack_tops.empty()) return function->local_bytes;
    return rounded_up(*std::max_element(stack_tops.begin(), stack_tops.end()), 16);
  }
};

// Lanes that execute together.
struct Path {
  enum class State : uint8_t { kReady, kAtBarrier, kAtCollective };
  Frame* frame = nullptr;
  uint32_t block = 0;  // While it waits: the block whose ending it waits at.
  LaneMask lanes = 0;
  State state = State::kReady;
  uint32_t op = 0;  // Where in its block the schedule interrupted it.
};

// Where diverged lanes wait for each other. A lane's innermost join is the last that expects it.
struct Join {
  Frame* frame = nullptr;
  uint32_t block = 0;
  LaneMask expected = 0, arrived = 0;
};

// The threads' stacks, interleaved so that they can grow.
struct LocalMemory {
  static constexpr uint32_t kChunk = 16;
  std::vector<std::byte> bytes;
  std::vector<uint8_t> written;

  static size_t index(uint32_t offset, int lane) {
    return (size_t{offset} / kChunk * kLanes + lane) * kChunk + offset % kChunk;
  }
};

// Bytes on their way to shared memory by cp.async.
struct AsyncCopy {
  const MemoryOp* op = nullptr;
  Site site = kNoSite;
  LaneMask lanes = 0, unwritten = 0;
  PerLane<uint64_t> addresses{};
  PerLane<uint32_t> groups{};
};

// One thread's bulk copy from shared to global memory, which it has not waited for to the end.
struct BulkStore {
  Site site = kNoSite;
  int lane = 0;
  uint32_t group = 0;
  const Region* source = nullptr;  // Null once the thread has waited for it to be read.
  uint64_t offset = 0;
  std::vector<std::byte> bytes;
  std::vector<AsyncCopy> pieces;
  const MemoryOp* end_of_reading = nullptr;  // Of a tensor store.
};

// An arrive-and-wait barrier in shared memory. A phase ends when no arrival and no byte is due.
struct Mbarrier {
  struct Tracked {
    std::shared_ptr<AsyncCopy> copy;
    LaneMask lanes = 0;
  };

  int64_t expected = 0, arrivals_due = 0, bytes_due = 0;
  bool odd_phase = false;
  // Of this phase, and of ended ones that no thread has waited for yet.
  std::vector<Tracked> copies, finished_copies;

  uint64_t ended_phases = 0;
  int64_t expected_bytes = 0;  // In this phase.
  // What tensor copies are filling, or have filled and no thread has waited for.
  struct Box {
    const Region* region;
    uint64_t begin, end, phase;
    Actor issuer;
    Site site;
  };
  std::vector<Box> boxes;
  // By warp: the phases that it has seen end, and its latest wait if that showed it no new one.
  PerLane<uint64_t> seen_phases{};
  PerLane<Site> stale_waits{};
  // A bit for each warp that arrived, in this phase and in the last, and has passed no wait since.
  uint32_t arrived_warps = 0, meeting_warps = 0;
  uint32_t met_warps = 0;  // How many of the last phase's went on to wait for it.
};

// A warp's wgmma instructions that it has not waited for.
struct PendingProducts {
  struct Read {
    uint32_t group;
    Site site;
    LaneMask pieces;
    PerLane<uint64_t> addresses;
  };
  // An accumulator that a debug build has stored in local memory.
  struct Spilled {
    uint64_t origin_key;
    size_t index;
    uint32_t bytes;
  };
  std::vector<Read> reads;
  std::vector<Spilled> spilled;
  uint32_t committed = 0;  // Groups.
  bool has_fenced = false;
};

struct ThreadBlock;

struct Warp {
  ThreadBlock* block = nullptr;
  uint32_t index = 0;
  uint64_t author = 0;  // Its block's index times 32, plus its own.
  LaneMask live = 0;
  std::vector<Path> paths;
  std::vector<Join> joins;
  bool holds_unwritten = false;
  bool code_is_observed = false;  // The basic block that it is in was given to on_code.
  uint64_t instructions = 0, arithmetic = 0;
  uint64_t waited = 0;  // With `instructions`, the time that fair scheduling goes by.
  uint32_t counter_draws = 0;
  bool gave_way = false, has_stalled = false;
  std::array<uint64_t, 4> recent_polls{};
  Site poll_site = kNoSite;
  const Region* polled_region = nullptr;
  const Step* last_branch = nullptr;
  // Lanes that went round a barrier since they last waited at one.
  LaneMask bypassing = 0;
  const BasicBlock* bypass = nullptr;
  LocalMemory local;
  std::vector<std::shared_ptr<AsyncCopy>> async_copies;
  PerLane<uint32_t> async_groups{}, bulk_groups{};
  std::vector<BulkStore> bulk_stores;
  PendingProducts products;
  std::optional<uint64_t> awaited_mbarrier;
  struct OwnRegisters {
    uint32_t count = 0;  // For each thread; 0 until setmaxnreg has said.
    Site site = kNoSite;
    LaneMask lanes = 0;
  } own_registers;
  // What libcu++ last rounded down to a word, to make an atomic of 1 or 2 bytes.
  PerLane<uint64_t> narrow_addresses{};

  // Filled in where it lies: copying one that was just built stalls the processor.
  void add_path(Frame* frame, uint32_t at, LaneMask lanes,
                Path::State state = Path::State::kReady) {
    Path& path = paths.emplace_back();
    path.frame = frame, path.block = at, path.lanes = lanes, path.state = state;
  }
  [[nodiscard]] uint64_t clock() const { return instructions + waited; }
};

struct Barrier {
  uint32_t arrived_warps = 0, waiting_warps = 0;  // A bit each.
  uint32_t expected_warps = 0;                    // 0 for all that are alive.
  uint32_t threads = 0, true_predicates = 0;
  Site site = kNoSite;
  uint32_t first_thread = 0;
};

struct ThreadBlock {
  uint64_t index = 0;
  uint32_t slot = 0;  // Among the blocks resident at once.
  bool announces_each_request = false;
  std::vector<Warp> warps;
  uint32_t live_warps = 0, ready_warps = 0;  // A bit each.
  SpecialRows specials;
  std::vector<std::unique_ptr<Region>> shared;  // By the variable's number; null if not reachable.
  static constexpr uint32_t kNamedBarriers = 16, kWarpgroups = 8;
  std::array<Barrier, kNamedBarriers + kWarpgroups> barriers;
  std::map<uint64_t, Mbarrier> mbarriers;  // By address in shared memory.
  // Of unwritten values that were stored, by generic address (and thread, in local memory).
  std::unordered_map<uint64_t, Origin> stored_origins;
  std::optional<uint32_t> first_exited;
  Site exit_site = kNoSite;
  const BasicBlock* exit_bypass = nullptr;  // The way that thread went round a barrier, if it did.

  // The variable that an address is in or has strayed from; null when it is far from all.
  [[nodiscard]] Region* shared_near(uint64_t address) const {
    const uint64_t number = nearest_shared_variable(address);
    return number < shared.size() ? shared[number].get() : packed_shared_near(address);
  }
  [[nodiscard]] Region* packed_shared_near(uint64_t address) const;
};

}  // namespace grader::sim

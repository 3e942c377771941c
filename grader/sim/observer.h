// What the simulator announces. Each check and counter is one observer.
#pragma once

#include "sim/warp.h"

namespace grader::sim {

constexpr int kEachLane = -1;

// One warp's access to one region; an observer may keep the pattern until on_patterns_expiring.
struct Access {
  const Warp* warp = nullptr;
  const MemoryOp* op = nullptr;
  Site site = kNoSite;
  MemorySpace space = MemorySpace::kGlobal;
  const Pattern* pattern = nullptr;
  Region* region = nullptr;
  uint64_t offset = 0;        // Of the lowest address, within the region.
  uint64_t author = 0;        // As in a RequestBatch.
  LaneMask changed = 0;       // Lanes that stored another value than was there.
  bool blind = false;         // An atomic whose result is dropped, so the thread learns nothing.
  bool continues = false;     // The same request also touched an earlier region.
  int8_t issuer = kEachLane;  // Else the one lane that makes all of it.

  // Of the first load of a series: calls `visit` with each of the series' accesses.
  template <class Visit>
  void for_each_in_series(Visit visit) const {
    Access each = *this;
    for (const MemoryOp* load : op->series->loads) {
      each.op = load;
      each.offset = offset + load->distance;
      visit(each);
    }
  }
};

// Requests of one instruction, in one block or several, that differ only in their warps and
// offsets.
struct RequestBatch {
  struct Entry {
    uint64_t offset;
    uint64_t author;  // The block's index times 32, plus the warp's.
  };

  Access like;  // Its `warp` is null.
  std::span<const Entry> entries;

  [[nodiscard]] Access operator[](size_t index) const {
    Access each = like;
    each.offset = entries[index].offset;
    each.author = entries[index].author;
    return each;
  }
};

// One lane's atomic or volatile access.
struct Exchange {
  const Warp* warp = nullptr;
  int lane = 0;
  const Step* step = nullptr;
  Site site = kNoSite;
  const Region* region = nullptr;
  uint64_t offset = 0;
  Interleaving::Deed deed = Interleaving::Deed::kReads;
  uint64_t bits = 0;
};

class Observer {
 public:
  virtual ~Observer() = default;

  // What the memory system is asked for. Local memory has no region.
  virtual void on_request(const Access& /*access*/) {}
  // Some of those, of loads and stores, come later and together.
  virtual void on_requests(const RequestBatch& batch) {
    for (size_t index = 0; index < batch.entries.size(); ++index) on_request(batch[index]);
  }
  // Asked after the block's start: true to hear of each of its requests as it is made.
  virtual bool follows_each_request(const ThreadBlock& /*block*/) { return false; }
  // What the program means to read or write, in shared and global memory.
  virtual void on_access(const Access& /*access*/) {}
  // The same two for a whole LoadSeries, for an observer that can do better than one by one.
  virtual void on_request_series(const Access& first) {
    first.for_each_in_series([this](const Access& access) { on_request(access); });
  }
  virtual void on_access_series(const Access& first) {
    first.for_each_in_series([this](const Access& access) { on_access(access); });
  }
  virtual void on_exchange(const Exchange& /*exchange*/) {}
  virtual void on_patterns_expiring() {}

  virtual void on_block_start(const ThreadBlock& /*block*/) {}
  virtual void on_block_end(const ThreadBlock& /*block*/) {}
  // Before each block of code that the first thread block runs, while its warps are young.
  virtual void on_code(const Warp& /*warp*/, const Frame& /*frame*/, const BasicBlock& /*code*/,
                       LaneMask /*lanes*/) {}
  // A step of that code has tied copies to an mbarrier's phase, or has found that a phase is over.
  virtual void on_copies_signal(const Warp& /*warp*/, const Step& /*step*/, uint64_t /*barrier*/,
                                uint64_t /*phase*/) {}
  virtual void on_phase_seen(const Warp& /*warp*/, const Step& /*step*/, uint64_t /*barrier*/,
                             uint64_t /*ended_phases*/) {}
  // The numbers of the basic blocks that any warp has just run, at the latest when its turn ends.
  virtual void on_trail(const Warp& /*warp*/, std::span<const uint32_t> /*numbers*/) {}
  // Before every step, even one that has no operation, and after each operation.
  virtual void on_step(const Execution& /*execution*/, const Step& /*step*/) {}
  virtual void on_operation_end(const Execution& /*execution*/, const Op& /*op*/) {}
  virtual void on_divergence(const Warp& /*warp*/, Site /*site*/, LaneMask /*lanes*/,
                             LaneMask /*taken*/) {}

  // What the `warps` did before is ordered before what any of them does next.
  virtual void on_barrier(const ThreadBlock& /*block*/, Site /*site*/, uint32_t /*warps*/) {}
  // For a barrier whose arrivals need not wait, named by its number or its shared address: what
  // lanes did before they arrived is ordered before what any do after departing, once the phase
  // ends.
  virtual void on_arrival(const Warp& /*warp*/, LaneMask /*lanes*/, uint64_t /*barrier*/) {}
  virtual void on_phase_end(const ThreadBlock& /*block*/, uint64_t /*barrier*/) {}
  virtual void on_departure(const Warp& /*warp*/, LaneMask /*lanes*/, uint64_t /*barrier*/) {}
  // Every warp of a block has arrived at an mbarrier and next waited for it, as at __syncthreads.
  virtual void on_meeting(Site /*site*/) {}
  virtual void on_warp_sync(const Warp& /*warp*/, LaneMask /*lanes*/) {}
  virtual void on_fence(const Warp& /*warp*/, LaneMask /*lanes*/, bool /*block_scope*/) {}
  virtual void on_proxy_fence(const Warp& /*warp*/) {}
};

// Each event goes only to those that ask for it.
struct Observers {
  std::vector<Observer*> of_blocks;  // Their starts, ends and barriers.
  std::vector<Observer*> of_divergence;
  std::vector<Observer*> of_code;
  Observer* of_trails = nullptr;
  Observer* of_steps = nullptr;
  std::vector<Observer*> of_requests;
  std::vector<Observer*> of_atomics;   // Only those requests.
  std::vector<Observer*> of_accesses;  // And the fences, phases and warp syncs that order them.
  std::vector<Observer*> of_exchanges;
  bool need_program_order = false;  // So no request is announced early, in a series, or late.
};

}  // namespace grader::sim

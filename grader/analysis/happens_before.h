// Whether an earlier access is ordered before what a thread does now: by being its own, by a
// barrier, by a warp's synchronisation, or by a fence that an atomic then published.
#pragma once

#include <unordered_map>

#include "analysis/history.h"
#include "sim/observer.h"

namespace grader::analysis {

class HappensBefore {
 public:
  void start_block(const sim::ThreadBlock& block);
  void barrier(const sim::ThreadBlock& block, uint32_t warps);
  // Barriers that split arriving from waiting.
  void arrive(const sim::Warp& warp, sim::LaneMask lanes, uint64_t barrier);
  void end_phase(const sim::ThreadBlock& block, uint64_t barrier);
  void depart(const sim::Warp& warp, sim::LaneMask lanes, uint64_t barrier);
  void warp_sync(const sim::Warp& warp, sim::LaneMask lanes);
  void fence(const sim::Warp& warp, sim::LaneMask lanes, bool block_scope);
  // For atomic and volatile accesses.
  void acquire(const sim::Access& access);
  void release(const sim::Access& access);

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] bool ordered(const Moment& earlier, int earlier_lane, const sim::Warp& warp,
                             int lane) const;

 private:
  // Histories are shared, and never changed once they are.
  using SharedHistory = std::shared_ptr<const History>;

  // What a thread knows beyond the barriers and warp syncs that left nobody out. Any may be null.
  struct Knowledge {
    SharedHistory ordered;
    SharedHistory fenced_for_block, fenced_for_device;  // Its next strong store publishes these.

    void add(const Knowledge& other);
    bool operator==(const Knowledge&) const = default;
  };
  struct Group {
    sim::LaneMask lanes;
    Knowledge knowledge;
  };
  struct WarpState {
    Time synchronised = 0;
    std::vector<Group> groups;  // They do not overlap, and need not cover every lane.

    [[nodiscard]] Knowledge known_to_any(sim::LaneMask lanes) const;
    void teach(sim::LaneMask lanes, const Knowledge& news);
  };
  struct Phases {
    Knowledge arriving, ended;
  };
  struct BlockState {
    Time synchronised = 0;
    bool has_groups = false;
    sim::PerLane<WarpState> warps;
    std::unordered_map<uint64_t, Phases> split_barriers;
    std::unordered_map<uint64_t, Knowledge> flags;  // What its own threads have released.
  };
  struct Release {
    Time time;
    uint64_t flag;
    SharedHistory accesses;
  };
  struct Flag {
    History flags;  // Itself, and those that its writers had acquired.
    SharedHistory latest;
  };

  BlockState& state_of(const sim::Warp& warp) { return *blocks_[warp.block->slot]; }
  // All that those lanes know, with their own accesses so far.
  Knowledge gather(const sim::Warp& warp, sim::LaneMask lanes);
  void teach(const sim::Warp& warp, sim::LaneMask lanes, const Knowledge& news);
  void publish(uint32_t block, uint64_t flag, const SharedHistory& fenced);
  [[nodiscard]] bool was_released(const Moment& earlier, int lane, const History& acquired) const;

  Time now_ = 1;
  std::vector<std::unique_ptr<BlockState>> blocks_;              // By slot.
  std::unordered_map<uint32_t, std::vector<Release>> releases_;  // By block.
  std::unordered_map<uint64_t, Flag> flags_;                     // By global address.
};

}  // namespace grader::analysis

// A set of past accesses, such as those that are ordered before what one thread does next.
#pragma once

#include <memory>
#include <vector>

#include "sim/lanes.h"

namespace grader::analysis {

// Rises at each synchronisation, anywhere.
using Time = uint64_t;

struct Moment {
  Time time = 0;
  uint32_t block = 0, warp = 0;
};

// Accesses of the thread's own block are held by lane. Those of other blocks are held by the flags
// and locks through which they were released.
class History {
 public:
  using Times = sim::PerLane<Time>;

  void add_block(Time until);
  void add_warp(uint32_t warp, const std::shared_ptr<const Times>& until);
  void add_flag(uint64_t address, Time until);
  void add_flags_of(const History& other);
  void add(const History& other);
  [[nodiscard]] History without_flags() const;

  [[nodiscard]] bool has(const Moment& moment, int lane) const {
    return moment.time < block_ || (moment.warp < warps_.size() && warps_[moment.warp] &&
                                    moment.time < (*warps_[moment.warp])[lane]);
  }
  [[nodiscard]] bool has_release(uint64_t address, Time time) const;
  [[nodiscard]] Time latest_release() const { return latest_release_; }
  bool operator==(const History&) const = default;

 private:
  // Beyond these, the oldest is taken to stand for every flag, which can only hide a race.
  static constexpr size_t kMostFlags = 32;

  Time block_ = 0;
  std::vector<std::shared_ptr<const Times>> warps_;
  std::vector<std::pair<uint64_t, Time>> flags_;  // In order of address.
  Time any_flag_ = 0, latest_release_ = 0;
};

}  // namespace grader::analysis

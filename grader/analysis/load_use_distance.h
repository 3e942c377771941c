// How much arithmetic a warp does between asking for global memory and needing the answer: what
// double buffering is for. Measured in the first block.
#pragma once

#include <map>

#include "analysis/launch_check.h"

namespace grader::analysis {

class LoadUseDistance final : public LaunchCheck {
 public:
  explicit LoadUseDistance(LaunchContext& context) : context_(context) {}

  void on_code(const sim::Warp& warp, const sim::Frame& frame, const sim::BasicBlock& code,
               sim::LaneMask lanes) override;
  void on_copies_signal(const sim::Warp& warp, const sim::Step& step, uint64_t barrier,
                        uint64_t phase) override;
  void on_phase_seen(const sim::Warp& warp, const sim::Step& step, uint64_t barrier,
                     uint64_t ended_phases) override;
  void add_part(LaunchCheck& part) override;
  void finish() override;

 private:
  // How much arithmetic a warp had done by some step, and how many cp.async it had started.
  struct Moment {
    uint64_t arithmetic = 0;
    size_t copies = 0;
  };
  // An mbarrier's phase that awaits a bulk copy, or else every cp.async before that moment.
  struct Signal {
    uint64_t barrier = 0, phase = 0;
    Moment moment;
    bool is_bulk = false;
  };
  // Each load is remembered by the warp's count of arithmetic when it was issued.
  struct InFlight {
    std::map<uint64_t, uint64_t> by_register;
    std::vector<uint64_t> copies;
    size_t awaited_copies = 0;
    std::vector<size_t> group_ends;
    std::vector<Signal> signals;
    // Which mbarrier a step uses is known only once it runs.
    std::map<const sim::Step*, Moment> moments;
  };

  void follow_async(const sim::Step& step, InFlight& loads, uint64_t now);
  void await_copies(InFlight& loads, size_t end, uint64_t now);
  void note_use(uint64_t issued, uint64_t now);

  LaunchContext& context_;
  std::array<InFlight, 32> warps_;
  uint64_t loads_ = 0, distance_ = 0;
};

}  // namespace grader::analysis

// Counts instructions, flops, branches and barriers for each line: the divergence and CGMA metrics.
#pragma once

#include <vector>

#include "analysis/launch_check.h"

namespace grader::analysis {

class InstructionCounter final : public LaunchCheck {
 public:
  explicit InstructionCounter(LaunchContext& context) : context_(context) {}

  void on_block_start(const sim::ThreadBlock& block) override;
  void on_divergence(const sim::Warp& warp, sim::Site site, sim::LaneMask lanes,
                     sim::LaneMask taken) override;
  void on_barrier(const sim::ThreadBlock& block, sim::Site site, uint32_t warps) override;
  void on_meeting(sim::Site site) override { ++context_.line(site).counts.barriers; }
  void add_part(LaunchCheck& part) override;
  void finish() override;

 private:
  LaunchContext& context_;
  std::vector<uint32_t> diverged_warps_;  // A bit each, by the block's slot.
};

}  // namespace grader::analysis

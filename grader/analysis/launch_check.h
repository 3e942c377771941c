// An observer that has something to add to the launch's report.
#pragma once

#include "analysis/machine_runs.h"
#include "analysis/simulation.h"
#include "sim/execution.h"

namespace grader::analysis {

// What one memory operation asked of one space, had ptxas left all of its requests in.
struct OperationCounts {
  const sim::MemoryOp* op = nullptr;
  MemorySpace space = MemorySpace::kGlobal;
  MemoryCounts counts;
};

// What all of a launch's observers are given.
struct LaunchContext {
  const SimulationOptions& options;
  const Launch& launch;
  const sim::Kernel& kernel;
  const std::vector<sim::BlockRuns>& block_runs;
  sim::LaunchFindings& findings;
  LaunchReport& report;
  std::vector<LineReport> lines;  // By site.
  // Once the launch has ended.
  std::optional<MachineRuns> machine_runs;
  std::vector<OperationCounts> operation_counts;

  LineReport& line(sim::Site site) {
    if (site >= lines.size()) lines.resize(site + 1);
    return lines[site];
  }
  [[nodiscard]] Dim3 block_of(const sim::Warp& warp) const {
    return sim::position_in(launch.grid, warp.block->index);
  }
};

class LaunchCheck : public sim::Observer {
 public:
  // The launch has ended, well or not.
  virtual void finish() {}
};

}  // namespace grader::analysis

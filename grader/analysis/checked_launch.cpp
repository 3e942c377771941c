#include "analysis/checked_launch.h"

#include <algorithm>

namespace grader::analysis {

CheckedLaunch::CheckedLaunch(Launch launch, LaunchReport report, const SimulationOptions& options,
                             uint64_t resident_blocks, const sim::LoadedModule& module,
                             sim::Memory& memory, sim::PatternTable& patterns)
    : launch_(std::move(launch)),
      kernel_(module.module().kernel(launch_.kernel)),
      report_(std::move(report)),
      execution_{.kernel = kernel_,
                 .module = module,
                 .memory = memory,
                 .patterns = patterns,
                 .launch = launch_,
                 .observers = observers_,
                 .findings = findings_,
                 .printed = report_.printed,
                 .limits = {options.instruction_limit, resident_blocks, options.print_limit,
                            options.sampled_instructions, options.unsampled_instructions},
                 .turns = sim::Turns(options.schedule)},
      context_{options, launch_, kernel_, execution_.block_runs, findings_, report_} {
  observers_ = {.of_blocks = {&instructions_, &depth_},
                .of_code = {&load_use_, &timeline_},
                .of_requests = {&requests_},
                .of_atomics = {&depth_},
                .need_program_order = options.trace};
  if (options.sampled_instructions == 0) {
    observers_.of_blocks.push_back(&races_);
    observers_.of_accesses = {&races_};
  }
  if (!options.schedule.is_default()) {
    observers_.of_exchanges = {&interleaving_};
    observers_.need_program_order = true;
  }
}

const LaunchReport& CheckedLaunch::run() {
  const std::vector<LaunchCheck*> checks = {&requests_, &instructions_, &depth_,
                                            &load_use_, &timeline_,     &races_};
  execution_.patterns.before_reuse = [checks] {
    for (LaunchCheck* check : checks) check->on_patterns_expiring();
  };
  try {
    sim::run_grid(execution_);
  } catch (const sim::LaunchStopped& stopped) {
    report_.end = stopped.end;
  }
  context_.machine_runs.emplace(kernel_.machine_code, execution_.block_runs);
  for (LaunchCheck* check : checks) check->finish();
  collect_lines();
  return report_;
}

void CheckedLaunch::collect_lines() {
  for (sim::Site site = 0; site < context_.lines.size(); ++site) {
    LineReport& line = context_.lines[site];
    report_.counts += line.counts;
    line.where = kernel_.sites[site];
    if (site != sim::kNoSite && line.counts != Counts{}) report_.lines.push_back(std::move(line));
  }
  std::ranges::sort(report_.lines, {}, &LineReport::where);
}

}  // namespace grader::analysis

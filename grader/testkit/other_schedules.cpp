#include "testkit/other_schedules.h"

#include <algorithm>

namespace grader {

std::vector<Schedule> other_schedules_for(const CaseRun& run, Build build, bool compares_bits) {
  using enum Schedule::Kind;
  constexpr uint32_t kMostStalls = 6, kRandomRuns = 3;
  uint32_t lines = 0;
  for (const LaunchReport& launch : run.launches)
    lines = std::max(lines, launch.communicating_lines);
  const bool is_small = run.outcome.kind == CaseKind::kSmall;
  if (is_small && build == Build::kOptimised) return {};
  const bool lanes_matter =
      is_small && std::ranges::any_of(run.launches, &LaunchReport::reads_active_mask);
  if (lines == 0) return lanes_matter ? std::vector<Schedule>{{kApart}} : std::vector<Schedule>();
  if (!is_small && compares_bits) return {{kInterleaved}, {kReversed}, {kRandom}};
  // Larger cases get one, for code that only they reach.
  if (!is_small) return {{kInterleaved}};
  std::vector<Schedule> schedules = {{kInterleaved}, {kReversed}, {kDelayed}};
  for (uint32_t line = 1; line <= std::min(lines, kMostStalls); ++line)
    schedules.push_back({kStalled, line});
  for (uint32_t seed = 1; seed <= kRandomRuns; ++seed) schedules.push_back({kRandom, seed});
  if (lanes_matter) schedules.push_back({kApart});
  return schedules;
}

bool blame_schedule(CaseRun& run, const Schedule& schedule, Build build) {
  std::vector<Finding>& findings = run.outcome.findings;
  // An unfair schedule may make a right lock, or a right retry, spend any number of instructions.
  if (run.outcome.status != Status::kFailed) return false;
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.severity != Severity::kError ||
           (build == Build::kOptimised && needs_confirming(finding));
  });
  if (findings.empty()) return false;
  Finding& first = findings.front();
  first.schedule = schedule;
  for (const LaunchReport& launch : run.launches) {
    if (first.kind != FindingKind::kRace &&
        launch.interleaving.turns.size() > first.interleaving.turns.size())
      first.interleaving = launch.interleaving;
  }
  return true;
}

}  // namespace grader

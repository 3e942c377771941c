#include "report/exercise_result.h"

#include <algorithm>

namespace grader {

bool needs_confirming(const Finding& finding) {
  return finding.kind == FindingKind::kRace || finding.kind == FindingKind::kUninitialized;
}

Status status_from(const std::vector<Finding>& findings) {
  Status status = Status::kPassed;
  for (const Finding& finding : findings) {
    if (finding.kind == FindingKind::kUnsupported) return Status::kNotGraded;
    if (finding.kind == FindingKind::kOverLimit) status = Status::kOverLimit;
    if (finding.severity == Severity::kError && status == Status::kPassed) status = Status::kFailed;
  }
  return status;
}

std::vector<Finding> ExerciseResult::notices() const {
  std::vector<Finding> firsts;
  for (const CaseOutcome& outcome : cases) {
    for (const Finding& notice : outcome.notices) {
      if (std::ranges::count(firsts, notice.cause, &Finding::cause) == 0) firsts.push_back(notice);
    }
  }
  return firsts;
}

std::vector<MetricResult> ExerciseResult::shortfalls() const {
  std::vector<MetricResult> unmet = metrics;
  unmet.insert(unmet.end(), guards.begin(), guards.end());
  std::erase_if(unmet, [](const MetricResult& it) { return it.met; });
  return unmet;
}

}  // namespace grader

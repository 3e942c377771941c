#include "report/exercise_result.h"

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

}  // namespace grader

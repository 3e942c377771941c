// What a student may be told about the cases that they cannot see.

#include <algorithm>

#include "grading/check.h"
#include "support/ranges.h"

namespace grader {

ExerciseResult without_hidden_details(ExerciseResult result) {
  const auto blank = [](Finding& finding) {
    finding = {.cause = Cause::kWithheld,
               .kind = finding.kind,
               .severity = finding.severity,
               .where = finding.where,
               .other = finding.other,
               .schedule = finding.schedule};
  };
  std::vector<Finding> open;
  int hidden_cases = 0;
  for (CaseOutcome& outcome : result.cases) {
    outcome.notices.clear();
    if (outcome.hidden) {
      outcome.name = fmt::format("hidden case {}", ++hidden_cases);
      outcome.measures.clear();
      std::ranges::for_each(outcome.findings, blank);
    } else {
      open.insert(open.end(), outcome.findings.begin(), outcome.findings.end());
    }
  }
  for (Finding& finding : result.findings) {
    if (!includes(open, finding)) blank(finding);
  }
  if (result.failed_case && result.cases.at(*result.failed_case).hidden) {
    result.launches.clear();
    result.output_map.reset();
    result.message.clear();
  }
  // The grader's own fault may quote the tests.
  if (result.status == Status::kNotGraded && !result.message.empty()) {
    result.message = "The grader could not finish; your instructor's report says why.";
  }
  return result;
}

}  // namespace grader

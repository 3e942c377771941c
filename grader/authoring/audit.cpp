#include "authoring/audit.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/ranges.h"

namespace grader {
namespace {

constexpr double kSlowestFullMarks = 1.5, kSlowestReference = 1.1;

}  // namespace

Audit audit_marks(const Exercise& exercise, std::span<const Trial> trials,
                  const AnswerTimes& times) {
  Audit audit;
  const auto reference = std::ranges::find(trials, Trial::Role::kReference, &Trial::role);
  if (reference == trials.end()) return audit;
  for (const std::string& name : reference->result.benchmark_cases) {
    const std::optional<double> standard = times.of(*reference, name);
    for (const Trial& trial : trials) {
      if (trial.result.status != Status::kPassed) continue;
      const std::optional<double> seconds = times.of(trial, name);
      if (!seconds && !includes(audit.untimed, trial.label)) audit.untimed.push_back(trial.label);
      if (!seconds || !standard) continue;
      if (trial.result.full_marks() && *seconds > kSlowestFullMarks * *standard) {
        audit.complaints.push_back(
            fmt::format("{} scores 100, but takes {:.2f} times as long as the reference on \"{}\"",
                        trial.label, *seconds / *standard, name));
      } else if (!trial.result.full_marks() && exercise.drill.empty() &&
                 *standard > kSlowestReference * *seconds) {
        audit.complaints.push_back(
            fmt::format("{} loses marks, but the reference takes {:.2f} times as long on \"{}\"",
                        trial.label, *standard / *seconds, name));
      }
    }
  }
  return audit;
}

}  // namespace grader

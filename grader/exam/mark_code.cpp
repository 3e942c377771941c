#include "exam/mark_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "grading/check.h"
#include "support/expression.h"
#include "support/text.h"
#include "view/finding_text.h"

namespace grader::exam {
namespace {

// The given code and the reference come up again for every student.
ExerciseResult checked(const Exercise& exercise, const std::string& code, bool remember) {
  static std::mutex mutex;
  static std::map<std::pair<fs::path, std::string>, ExerciseResult> results;
  const std::pair key(exercise.folder, code);
  if (const std::lock_guard lock(mutex); results.contains(key)) return results.at(key);
  ExerciseResult result =
      without_hidden_details(check_submission(exercise, {exercise.file_name(), code + "\n"}));
  if (const std::lock_guard lock(mutex); remember && result.score) results.emplace(key, result);
  return result;
}

std::string shortcomings(const ExerciseResult& result) {
  std::vector<std::string> lines;
  if (!result.message.empty()) lines.push_back(result.message);
  if (result.status == Status::kCompileError) lines.emplace_back(trim(result.diagnostics));
  for (const Finding& finding : result.findings) {
    if (finding.severity != Severity::kError) continue;
    const int line = finding.where.line;
    lines.push_back((line == 0 ? "" : fmt::format("Line {}: ", line)) + describe(finding));
  }
  for (const MetricResult& metric : result.metrics) {
    if (metric.met) continue;
    lines.push_back(fmt::format("{} {}, and the target is {}. {}", number_text(metric.value),
                                metric.unit, number_text(metric.target), metric.advice));
  }
  return join(lines, "\n");
}

}  // namespace

void mark_code(const Part& part, const std::string& code, PartMark& mark) {
  const std::string given(trim(part.start));
  if (code == given) {
    mark.verdict = Verdict::kBlank;
    mark.points = 0;
    mark.feedback = "This is the code as it was given.";
    return;
  }
  const ExerciseResult result = checked(part.exercise.value(), code, code == trim(part.key));
  const bool needs_baseline = result.score > 0 && result.score < 100;
  const ExerciseResult baseline =
      needs_baseline ? checked(part.exercise.value(), given, true) : ExerciseResult{};
  if (!result.score || !baseline.score) {
    mark.verdict = Verdict::kNotGraded;
    mark.feedback = shortcomings(result.score ? baseline : result);
    return;
  }
  const int gain = std::max(*result.score - *baseline.score, 0);
  mark.points = std::floor(100 * part.points * gain / std::max(100 - *baseline.score, 1)) / 100;
  mark.verdict = result.full_marks() ? Verdict::kRight
                 : gain > 0          ? Verdict::kPartlyRight
                                     : Verdict::kWrong;
  mark.feedback = shortcomings(result);
}

}  // namespace grader::exam

#include "authoring/expectation.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/exercise.h"
#include "report/names.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/text.h"

namespace grader {
namespace {

constexpr std::string_view kPrefix = "// expect:";

int score_in(std::string_view digits) {
  if (const auto score = parse_number<int>(digits)) return *score;
  throw Error(fmt::format("'{}' is no score", digits));
}

void add_clause(Expectation& expectation, const std::string& clause) {
  const size_t equals = clause.find('=');
  const std::string key = clause.substr(0, equals);
  const std::string value = equals == std::string::npos ? "" : clause.substr(equals + 1);
  if (key == "misses") {
    expectation.misses = split(value, ',');
  } else if (key == "past") {
    expectation.past = split(value, ',');
  } else if (key == "score") {
    const size_t dots = value.find("..");
    const int least = score_in(value.substr(0, dots));
    expectation.score = {least,
                         dots == std::string::npos ? least : score_in(value.substr(dots + 2))};
  } else if (key == "finding") {
    for (const std::string& name : split(value, ',')) {
      const std::optional<FindingKind> kind = finding_kind_named(name);
      if (!kind) throw Error(fmt::format("'{}' is no kind of finding", name));
      expectation.findings.push_back(*kind);
    }
  } else {
    throw Error(fmt::format("'{}' is none of misses=, past=, score= and finding=", clause));
  }
}

}  // namespace

Expectation parse_expectation(const std::string& variant_text) {
  const std::string line = split(decode_text(variant_text), '\n').at(0);
  const std::vector<std::string> words =
      split(trim(line.starts_with(kPrefix) ? line.substr(kPrefix.size()) : ""), ' ');
  const std::optional<Status> status = status_named(words.at(0));
  if (!status)
    throw Error("the first line must be a verdict, such as \"// expect: failed finding=race\"");
  Expectation expectation{*status};
  for (size_t i = 1; i < words.size(); ++i) {
    if (!words[i].empty()) add_clause(expectation, words[i]);
  }
  return expectation;
}

bool Expectation::is_full_marks() const {
  return status == Status::kPassed && misses.empty() && past.empty() &&
         (!score || score->first == kFullMarks);
}

std::string Expectation::difference(const ExerciseResult& result) const {
  if (result.status != status) return fmt::format("should be {}", name_of(status));
  for (const FindingKind kind : findings) {
    const auto matches = [&](const Finding& finding) {
      return finding.kind == kind &&
             (status == Status::kPassed || finding.severity == Severity::kError);
    };
    if (std::ranges::none_of(result.findings, matches)) {
      return fmt::format("should have a finding of kind {}", name_of(kind));
    }
  }
  for (const std::string& name : misses) {
    const auto metric = std::ranges::find(result.metrics, name, &MetricResult::name);
    if (metric == result.metrics.end()) return fmt::format("names '{}', which is no metric", name);
    if (metric->met && metric->blocked_by.empty()) return "should miss " + name;
  }
  for (const std::string& measure : past) {
    const auto guard = std::ranges::find(result.guards, measure, &MetricResult::measure);
    if (guard == result.guards.end() || guard->met) return "should be past a guard on " + measure;
  }
  if (is_full_marks() && !result.full_marks()) return "should score 100";
  if (score && (result.score < score->first || result.score > score->second)) {
    return score->first == score->second
               ? fmt::format("should score {}", score->first)
               : fmt::format("should score from {} to {}", score->first, score->second);
  }
  return "";
}

}  // namespace grader

// What the grader must conclude about a variant, as its first line states it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/exercise_result.h"

namespace grader {

struct Expectation {
  Status status = Status::kPassed;
  std::vector<std::string> misses;
  std::vector<std::string> past;  // Guards, by their measures.
  std::vector<FindingKind> findings;
  std::optional<std::pair<int, int>> score;  // Least and most.

  [[nodiscard]] bool is_full_marks() const;
  // How the result differs; empty when it is as expected.
  [[nodiscard]] std::string difference(const ExerciseResult& result) const;
};

// Throws Error.
Expectation parse_expectation(const std::string& variant_text);

}  // namespace grader

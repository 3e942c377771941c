// Holds an exercise's marks against the times that its answers took on a card.
#pragma once

#include <span>

#include "authoring/answer_times.h"

namespace grader {

struct Audit {
  std::vector<std::string> complaints;
  std::vector<std::string> untimed;  // Answers that pass, and have no time as they now stand.
};

// `trials` are the exercise's, and have been run.
Audit audit_marks(const Exercise& exercise, std::span<const Trial> trials,
                  const AnswerTimes& times);

}  // namespace grader

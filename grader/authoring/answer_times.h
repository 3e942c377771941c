// How long each right answer to one exercise took on one card: times.json, beside the solutions.
#pragma once

#include <map>
#include <optional>

#include "authoring/verify.h"

namespace grader {

struct AnswerTimes {
  struct Answer {
    std::string fingerprint;                // Of its code. Comments and layout do not change it.
    std::map<std::string, double> seconds;  // By benchmark case.
  };

  std::string card, toolkit;
  std::map<std::string, Answer> answers;  // By the trial's label.

  void set(const Trial& trial, const std::string& case_name, double seconds);
  // Empty when the answer was not timed, or has changed since.
  [[nodiscard]] std::optional<double> of(const Trial& trial, const std::string& case_name) const;
};

// Has no answers where there is no file. Throws Error for a damaged one.
AnswerTimes read_answer_times(const Exercise& exercise);
void write_answer_times(const Exercise& exercise, const AnswerTimes& times);

}  // namespace grader

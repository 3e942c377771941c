// Puts a finding into words: what happened, and what to try.
#pragma once

#include <string>

#include "report/exercise_result.h"

namespace grader {

// "thread 3 of block 0 reads a[64], but there are only 64 elements (256 bytes)". It may quote a
// program's own text, so pass it through printable() for a terminal.
std::string describe(const Finding& finding);

// "thread 0 of block 1 reads best as 5 (line 7)", for each turn in order.
std::vector<std::string> describe(const Interleaving& interleaving);

struct Advice {
  std::string text;
  LectureLink link;  // Lecture 0 when none deals with it.
};

Advice advice_for(const Finding& finding);

}  // namespace grader

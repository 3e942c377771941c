// Tests the tests: small mechanical changes to a reference, each of which ought to be caught.
#pragma once

#include <string>
#include <vector>

#include "grading/check.h"

namespace grader {

struct Mutant {
  int line = 0;
  std::string change;  // "< to <="
  std::string text;    // The whole file.
};

// Drops each barrier, fence, atomic and retry, loosens each guard, swaps indices and changes
// operators, one at a time. A binary operator is known by the spaces round it.
std::vector<Mutant> mutants_of(const std::string& source);

enum class Fate {
  kInvalid,     // It does not compile.
  kSameCode,    // The compiler makes the same instructions of it.
  kCaught,      // It does not pass.
  kLosesMarks,  // It passes, but misses a target.
  kSurvived,
  kNotGraded,
};

Fate try_mutant(const Exercise& exercise, const std::string& source, const Mutant& mutant,
                const CheckOptions& options);

}  // namespace grader

// What students are told about each guard.
#pragma once

#include <string>
#include <vector>

#include "course/exercise.h"

namespace grader {

struct GuardKind {
  std::string measure;
  std::string counts;  // For the statement.
  std::string advice;
};

// In the order of a statement's table. An author may guard any other measure too.
const std::vector<GuardKind>& known_guards();
GuardKind kind_of(const Guard& guard);

}  // namespace grader

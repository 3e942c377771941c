// Keeps a lecture from rotting: its code must compile, its programs run, its quoted counts hold and
// its links lead somewhere.
#pragma once

#include <string>
#include <vector>

#include "course/course.h"

namespace grader {

struct LectureVerdict {
  size_t code_blocks = 0, programs = 0, counts = 0;
  std::vector<std::string> complaints;  // Each starts with "FILE:LINE: " where it has a line.
};

LectureVerdict check_lecture(const Lecture& lecture);

}  // namespace grader

// Copies of the course for others: one for students, and one for an autograder.
#pragma once

#include "classroom/carried_grader.h"
#include "course/course.h"
#include "support/files.h"

namespace grader {

// Lectures, the exercises given, practice papers and the grader. `folder` must be new or empty.
// Throws Error.
void write_handout(const Course& course, const std::vector<const Exercise*>& exercises,
                   const Carrying& carrying, const fs::path& folder);

void add_hidden_tests(const Course& course, const std::vector<const Exercise*>& exercises,
                      const fs::path& folder);

// What it takes to grade `exercises`: their hidden tests too, but still no solution.
void write_grading_copy(const Course& course, const std::vector<const Exercise*>& exercises,
                        const Carrying& carrying, const fs::path& folder);

}  // namespace grader

// Proves an exercise sound: its skeleton falls short, its reference scores 100, and each variant
// gets its stated verdict.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "course/course.h"
#include "grading/check.h"

namespace grader {

struct Trial {
  enum class Role { kSkeleton, kReference, kVariant };
  const Exercise* exercise = nullptr;
  Role role = Role::kVariant;
  std::filesystem::path file;
  std::string label;
  ExerciseResult result;
  std::string complaint;  // Empty when the result is the right one.
};

// Not yet run. Without the solutions there is only the skeleton.
std::vector<Trial> trials_of(const Exercise& exercise);
void run_trial(Trial& trial, const CheckOptions& options);

// What is missing from an exercise's folders, or points nowhere.
std::vector<std::string> layout_complaints(const Course& course, const Exercise& exercise);

}  // namespace grader

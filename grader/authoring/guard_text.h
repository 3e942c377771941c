// An exercise's guards, as its exercise.toml and its statement give them.
#pragma once

#include <string>

#include "course/exercise.h"

namespace grader {

// The statement's last section tells students the guards, and whether the exercise is a drill.
std::string with_current_guards(const std::string& statement, const Exercise& exercise);

// Replaces the [guards] table, or adds one at the end.
std::string with_guards_table(const std::string& toml, const std::vector<Guard>& guards);

}  // namespace grader

// Tries a restriction before a program depends on it.
#pragma once

#include <functional>
#include <vector>

#include "support/files.h"

namespace grader {

// The first of `paths` that we can read, but that a thread cannot once it has called `restrict`.
// A folder is tried together with a file in it. Empty when all are within reach.
fs::path first_out_of_reach(const std::vector<fs::path>& paths,
                            const std::function<bool()>& restrict);

}  // namespace grader

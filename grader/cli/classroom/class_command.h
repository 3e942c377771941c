// `grader exam grade PAPER CLASS` shares the class commands' way from a download to a gradebook.
#pragma once

#include "cli/command.h"
#include "sandbox/sandbox.h"

namespace grader {

// Reads PAPER, CLASS, --out, --roster and --personal. The paper's marks join those already in
// --out.
int grade_class_papers(const Arguments& arguments);

// From the flags --throwaway-container and --user.
WorkPolicy policy_for_class(const Arguments& arguments);

}  // namespace grader

#pragma once

#include "cli/command.h"

namespace grader {

// grader gpu calibrate: measures this machine's GPU, and writes the file that --card takes.
int calibrate(const Arguments& arguments);

}  // namespace grader

// grader gpu time.
#pragma once

#include "cli/command.h"

namespace grader {

int time_answers(const Arguments& arguments);

}  // namespace grader

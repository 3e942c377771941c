// The sentence for each cause, with holes for a finding's facts. finding_text.cpp fills them.
#pragma once

#include <string>

#include "report/cause.h"

namespace grader {

std::string sentence_for(Cause cause);

}  // namespace grader

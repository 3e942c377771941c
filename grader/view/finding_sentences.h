// The sentence for each cause, with holes for a finding's facts. finding_text.cpp fills them.
#pragma once

#include <string_view>

#include "report/cause.h"

namespace grader {

std::string_view sentence_for(Cause cause);

}  // namespace grader

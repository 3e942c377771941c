// Colours CUDA C++, with the classes that the editor gives the same tokens.
#pragma once

#include <string_view>
#include <vector>

#include "html/html.h"

namespace grader::web {

std::vector<Html> highlighted_lines(std::string_view code);
Html highlighted(std::string_view code);

}  // namespace grader::web

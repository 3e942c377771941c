// Wraps HTML in a page that carries its own style and, where it has maths, KaTeX and its fonts.
#pragma once

#include <string>

#include "html/html.h"

namespace grader::exam {

std::string standalone_page(const std::string& title, const Html& body, const std::string& footer);

}  // namespace grader::exam

// Figures with sliders, which a lecture asks for with <!-- live: NAME -->. Every position of the
// sliders is an image of its own, so that they also work on a static site.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "html/html.h"

namespace grader::web {

// For a page one folder below the top. Empty for any other comment.
std::optional<Html> live_figure_html(const std::string& comment);

// How to draw each image, by its path in the site.
std::map<std::string, std::function<std::string()>> live_figure_images();

}  // namespace grader::web

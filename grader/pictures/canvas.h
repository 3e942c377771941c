// The few SVG shapes that every picture is made of. Colours come from classes, so that one drawing
// suits a light page, a dark one and a file of its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "html/html.h"

namespace grader::pictures {

constexpr double kWidth = 720;

// Title and caption are plain text. Between them they say what the drawing shows.
struct Picture {
  std::string title, caption;
  Html shapes;
  double height = 0;
};

struct Point {
  double x = 0, y = 0;
};

struct Box {
  double x = 0, y = 0, width = 0, height = 0;

  [[nodiscard]] Point top() const { return {x + width / 2, y}; }
  [[nodiscard]] Point bottom() const { return {x + width / 2, y + height}; }
};

struct LegendEntry {
  std::string_view style, meaning;
};

class Canvas {
 public:
  // The style "waste" is hatched as well as coloured.
  void box(Box box, std::string_view style, std::string_view tooltip = "");
  // Centred on `at`, unless the style has "start" or "end".
  void text(Point at, std::string_view text, std::string_view style = "");
  void labelled_box(Box box, std::string_view style, std::string_view label,
                    std::string_view tooltip = "");
  void line(const std::vector<Point>& points, std::string_view style);
  // Leaves and arrives vertically.
  void wire(Point from, Point to, std::string_view style = "wire");
  void dot(Point at, std::string_view style);
  void overlay(const Canvas& other) { shapes_ += other.shapes_; }
  void legend(Point at, const std::vector<LegendEntry>& entries);

  [[nodiscard]] Picture finish(std::string title, std::string caption, double height) const;

 private:
  Html shapes_;
};

// For a page that also holds picture_style().
Html figure_html(const Picture& picture, std::string_view label = "");
Html picture_style();

enum class Paper { kWhite, kFollowsReader };
// A file that stands alone, with its title drawn in.
std::string svg_file(const Picture& picture, Paper paper);

}  // namespace grader::pictures

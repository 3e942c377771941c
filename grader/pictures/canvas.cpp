#include "pictures/canvas.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/text.h"

namespace grader::pictures {
namespace {

constexpr std::string_view kLight =
    "--paper:#fff;--ink:#1b2430;--soft:#5a6675;--rule:#c9d1db;--faint:#eef1f5;--used:#1f6fd0;"
    "--on-used:#fff;--waste:#ffd9b0;--alarm:#b84a00;";
constexpr std::string_view kDark =
    "--paper:#161b23;--ink:#e6ebf2;--soft:#9aa7b8;--rule:#3a4554;--faint:#212936;--used:#62a8ff;"
    "--on-used:#08182c;--waste:#5c3413;--alarm:#ffa95c;";

constexpr std::string_view kRules = R"(
.picture{font:13px system-ui,"Segoe UI",Helvetica,Arial,sans-serif;text-anchor:middle}
.picture text{fill:var(--ink);pointer-events:none}
.picture path{fill:none}
.picture .paper{fill:var(--paper)}
.picture .start{text-anchor:start}
.picture .end{text-anchor:end}
.picture .small{font-size:11px}
.picture .strong{font-weight:600;paint-order:stroke;stroke:var(--paper);stroke-width:5}
.picture .title{font-size:16px;font-weight:600}
.picture .code{font:11.5px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace}
.picture text.soft,.picture text.idle{fill:var(--soft)}
.picture text.alarm{fill:var(--alarm)}
.picture text.used{fill:var(--on-used)}
.picture rect.used,.picture circle.used{fill:var(--used)}
.picture rect.plain{fill:var(--faint);stroke:var(--rule)}
.picture rect.idle{fill:none;stroke:var(--rule);stroke-dasharray:2 2}
.picture rect.frame{fill:none;stroke:var(--ink);pointer-events:none}
.picture rect.waste,.picture rect.late{fill:var(--waste);stroke:var(--alarm)}
.picture rect.alarm,.picture circle.alarm{fill:var(--alarm)}
.picture circle{stroke:var(--paper);stroke-width:2}
.picture .hatch{stroke:var(--alarm);stroke-width:.8}
.picture .wire{stroke:var(--used);stroke-width:1.2;opacity:.65}
.picture .edge{stroke:var(--ink)}
.picture .grid{stroke:var(--rule);stroke-width:.7}
.picture .guide{stroke:var(--soft);stroke-dasharray:4 4}
.picture .curve{stroke:var(--used);stroke-width:2.5;stroke-linejoin:round}
.picture .clash{stroke:var(--alarm);stroke-width:2.5}
)";

double tenths(double x) { return std::round(x * 10) / 10; }
std::string place(Point point) { return fmt::format("{} {}", tenths(point.x), tenths(point.y)); }

// Plain strokes rather than a <pattern>, whose id would clash between the pictures of one page.
Html hatching(Box box) {
  constexpr double kSpacing = 6;
  std::string path;
  for (int i = 1; i * kSpacing < box.width + box.height; ++i) {
    const double along = i * kSpacing;
    const double right = std::min(along, box.width);
    const double down = std::min(along, box.height);
    path += fmt::format("M{}L{}", place({box.x + right, box.y + along - right}),
                        place({box.x + along - down, box.y + down}));
  }
  return html(R"(<path class="hatch" d="{}"/>)", path);
}

// Image viewers and converters know no CSS variables, and would paint everything black.
Html light_rules() {
  std::string rules(kRules);
  for (const std::string& declaration : split(kLight, ';')) {
    const std::vector<std::string> sides = split(declaration, ':');
    if (sides.size() == 2) rules = replace_all(rules, fmt::format("var({})", sides[0]), sides[1]);
  }
  return Html::trusted(rules);
}

Html svg(const Picture& picture, double height, const Html& content) {
  return html(R"(<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" width="{0}" )"
              R"(viewBox="0 0 {0} {1}" aria-label="{2}. {3}">{4}</svg>)",
              kWidth, std::ceil(height), picture.title, picture.caption, content);
}

}  // namespace

void Canvas::box(Box box, std::string_view style, std::string_view tooltip) {
  shapes_ += html(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}")", style, tenths(box.x),
                  tenths(box.y), tenths(box.width), tenths(box.height));
  shapes_ += tooltip.empty() ? html("/>") : html("><title>{}</title></rect>", tooltip);
  if (style == "waste") shapes_ += hatching(box);
}

void Canvas::text(Point at, std::string_view text, std::string_view style) {
  constexpr double kCentreToBaseline = 4;
  shapes_ += html(R"(<text class="{}" x="{}" y="{}">{}</text>)", style, tenths(at.x),
                  tenths(at.y + kCentreToBaseline), text);
}

void Canvas::labelled_box(Box area, std::string_view style, std::string_view label,
                          std::string_view tooltip) {
  box(area, style, tooltip);
  text({area.x + area.width / 2, area.y + area.height / 2}, label, fmt::format("small {}", style));
}

void Canvas::line(const std::vector<Point>& points, std::string_view style) {
  std::string path;
  for (const Point point : points) path += (path.empty() ? "M" : "L") + place(point);
  shapes_ += html(R"(<path class="{}" d="{}"/>)", style, path);
}

void Canvas::wire(Point from, Point to, std::string_view style) {
  const double middle = (from.y + to.y) / 2;
  shapes_ += html(R"(<path class="{}" d="M{}C{} {} {}"/>)", style, place(from),
                  place({from.x, middle}), place({to.x, middle}), place(to));
}

void Canvas::dot(Point at, std::string_view style) {
  shapes_ +=
      html(R"(<circle class="{}" cx="{}" cy="{}" r="7"/>)", style, tenths(at.x), tenths(at.y));
}

void Canvas::legend(Point at, const std::vector<LegendEntry>& entries) {
  constexpr double kLetterWidth = 7;
  for (const LegendEntry& entry : entries) {
    box({at.x, at.y - 6, 16, 12}, entry.style);
    text({at.x + 22, at.y}, entry.meaning, "start soft");
    at.x += 44 + kLetterWidth * static_cast<double>(entry.meaning.size());
  }
}

Picture Canvas::finish(std::string title, std::string caption, double height) const {
  return {std::move(title), std::move(caption), shapes_, height};
}

Html figure_html(const Picture& picture, std::string_view label) {
  return html(R"(<figure data-label="{}"><h3>{}</h3><div class="scroll" tabindex="0">{}</div>)"
              "<figcaption>{}</figcaption></figure>",
              label, picture.title, svg(picture, picture.height, picture.shapes), picture.caption);
}

Html picture_style() {
  return html(
      ":root{{{0}}}\n:root[data-theme=dark]{{{1}}}\n"
      "@media (prefers-color-scheme:dark){{:root:not([data-theme=light]){{{1}}}}}{2}",
      kLight, kDark, Html::trusted(std::string(kRules)));
}

std::string svg_file(const Picture& picture, Paper paper) {
  constexpr double kTitleHeight = 34;
  const double height = picture.height + kTitleHeight;
  Canvas heading;
  heading.box({0, 0, kWidth, std::ceil(height)}, "paper");
  heading.text({kWidth / 2, 20}, picture.title, "title");
  const Html content = html("\n<style>{}</style>\n{}<g transform=\"translate(0 {})\">{}</g>\n",
                            paper == Paper::kWhite ? light_rules() : picture_style(),
                            heading.finish("", "", 0).shapes, kTitleHeight, picture.shapes);
  return svg(picture, height, content).str() + '\n';
}

}  // namespace grader::pictures

#include "exam/standalone_page.h"

#include <fmt/core.h>

#include <cstdint>

#include "markdown/tex_to_text.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/text.h"

namespace grader::exam {
namespace {

constexpr std::string_view kMathsTag = R"(<span class="math)";
constexpr std::string_view kKatexFolder = "/usr/share/javascript/katex";

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += 3) {
    const std::string_view group = bytes.substr(i, 3);
    uint32_t bits = 0;
    for (size_t j = 0; j < group.size(); ++j)
      bits |= static_cast<uint8_t>(group[j]) << (16 - 8 * j);
    for (size_t j = 0; j < 4; ++j)
      text += j <= group.size() ? kDigits[bits >> (18 - 6 * j) & 63] : '=';
  }
  return text;
}

std::string katex_bundle() {
  const fs::path folder = kKatexFolder;
  if (!fs::exists(folder / "katex.min.js")) return "";
  std::string style = read_file(folder / "katex.min.css");
  for (size_t at = style.find("@font-face"); at != kNowhere; at = style.find("@font-face")) {
    style.erase(at, style.find('}', at) + 1 - at);
  }
  for (const std::string font : {"Main-Regular", "Math-Italic", "Size1-Regular", "Size2-Regular",
                                 "Size3-Regular", "Size4-Regular"}) {
    style += fmt::format(
        "@font-face{{font-family:KaTeX_{};font-style:{};src:url(data:font/woff2;base64,{})}}\n",
        font.substr(0, font.find('-')), font.ends_with("Italic") ? "italic" : "normal",
        base64(read_file(folder / "fonts" / ("KaTeX_" + font + ".woff2"))));
  }
  return fmt::format(R"(<style>{}</style>
<script>{}</script>
<script>
for (const span of document.querySelectorAll(".math")) {{
  const displayMode = span.classList.contains("display");
  katex.render(span.dataset.tex, span, {{displayMode, throwOnError: false}});
}}
</script>
)",
                     style, read_file(folder / "katex.min.js"));
}

// Each formula reads as plain text until KaTeX has set it.
std::string with_readable_maths(std::string_view body) {
  std::string html;
  for (size_t at = body.find(kMathsTag); at != kNowhere; at = body.find(kMathsTag)) {
    const size_t start = body.find('>', at);
    const size_t end = body.find('<', start);
    const std::string_view escaped = body.substr(start + 1, end - start - 1);
    std::string tex = replace_all(replace_all(escaped, "&lt;", "<"), "&gt;", ">");
    tex = replace_all(replace_all(tex, "&quot;", "\""), "&amp;", "&");
    html += fmt::format(R"({} data-tex="{}">{})", body.substr(0, start), escaped,
                        escape_html(tex_to_text(tex)));
    body.remove_prefix(end);
  }
  return html.append(body);
}

}  // namespace

std::string standalone_page(const std::string& title, const std::string& body,
                            const std::string& footer) {
  static const std::string kStyle = read_text(data_root() / "grader/exam/page.css");
  static const std::string kKatex = katex_bundle();
  const std::string numbers =
      footer.empty() ? ""
                     : fmt::format(R"(@page {{ @bottom-left {{ content: "{}"; }} @bottom-right {{ )"
                                   R"(content: "Page " counter(page) " of " counter(pages); }} }})",
                                   footer);
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{}{}
</style>
</head>
<body>
{}{}</body>
</html>
)",
                     escape_html(title), kStyle, numbers, with_readable_maths(body),
                     body.find(kMathsTag) == kNowhere ? "" : kKatex);
}

}  // namespace grader::exam

// HTML templates that escape by default. A template is a literal with fmt's holes in it, and
// whatever fills a hole is shown as text unless it is Html itself:
//
//   html(R"(<a href="{}">{}</a>)", address, html("<b>{}</b>", name))
//
// A hole is safe between tags and in a quoted attribute. Nothing checks an address's scheme.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "support/text.h"

namespace grader {

class Html {
 public:
  Html() = default;
  // The only way to adopt a string as it is: cmark's output, a drawing, one of our own files.
  static Html trusted(std::string markup) { return Html(std::move(markup)); }

  [[nodiscard]] const std::string& str() const { return markup_; }
  [[nodiscard]] bool empty() const { return markup_.empty(); }
  void operator+=(const Html& more) { markup_ += more.markup_; }

 private:
  explicit Html(std::string markup) : markup_(std::move(markup)) {}

  std::string markup_;
};

// What a hole receives. Text also becomes valid UTF-8 with no control characters.
inline std::string in_hole(std::string_view text) { return escape_html(printable(text)); }
inline std::string_view in_hole(const Html& markup) { return markup.str(); }
template <class Number>
requires(std::is_arithmetic_v<Number> && !std::is_same_v<Number, char>) Number
    in_hole(Number number) {
  return number;
}

// Unlike fmt's own format string, this cannot be made at run time.
template <class... Values>
struct HtmlLiteral {
  consteval HtmlLiteral(const char* text) : format(text) {}
  fmt::format_string<decltype(in_hole(std::declval<const Values&>()))...> format;
};
template <class... Values>
using HtmlTemplate = std::type_identity_t<HtmlLiteral<Values...>>;

template <class... Values>
Html html(HtmlTemplate<Values...> markup, const Values&... values) {
  return Html::trusted(fmt::format(markup.format, in_hole(values)...));
}

template <class... Values>
Html html_if(bool wanted, HtmlTemplate<Values...> markup, const Values&... values) {
  return wanted ? html(markup, values...) : Html();
}

// Nothing at all when the content is empty.
template <class Content>
Html html_around(HtmlTemplate<Content> markup, const Content& content) {
  return html_if(!content.empty(), markup, content);
}

}  // namespace grader

#include "html/html.h"

#include <doctest/doctest.h>

#include "html/page.h"

namespace grader {
namespace {

static_assert(!std::is_constructible_v<Html, std::string>);
static_assert(!std::is_constructible_v<Html, const char*>);
static_assert(!std::is_constructible_v<HtmlTemplate<>, std::string>);
static_assert(!std::is_constructible_v<HtmlTemplate<>, decltype(fmt::runtime(""))>);

template <class Value>
concept FillsHole = requires(Value value) {
  in_hole(value);
};
static_assert(FillsHole<int> && !FillsHole<char>, "a char could be a bracket");

TEST_CASE("every kind of string fills a hole as text") {
  CHECK(html("<p>{} {} {}</p>", "a<b", std::string("c&d"), std::string_view("e>f")).str() ==
        "<p>a&lt;b c&amp;d e&gt;f</p>");
  CHECK(html("{1} {0} {1} {2}", 7, 2.5, true).str() == "2.5 7 2.5 true");
}

TEST_CASE("text cannot leave its attribute") {
  CHECK(html(R"(<a title="{0}" id='{0}'>)", R"(" onclick='x')").str() ==
        R"(<a title="&quot; onclick=&#39;x&#39;" id='&quot; onclick=&#39;x&#39;'>)");
}

TEST_CASE("Html fills a hole as it is, so text is escaped exactly once") {
  Html items;
  for (const char* name : {"<", "&lt;"}) items += html("<li>{}</li>", name);
  CHECK(html("<ul>{}</ul>", items).str() == "<ul><li>&lt;</li><li>&amp;lt;</li></ul>");
  CHECK(html("<p>{}</p>", Html::trusted("<br>{}")).str() == "<p><br>{}</p>");
}

TEST_CASE("hostile text stays text") {
  CHECK(html("{}{}", "</textarea><script>{0}{", "<!--").str() ==
        "&lt;/textarea&gt;&lt;script&gt;{0}{&lt;!--");
  CHECK(html("{}", std::string_view("\0\033é\t\n", 6)).str() == "\uFFFD\uFFFDé\t\n");
  CHECK(html("{}", "\xC3<").str() == printable("\xC3") + "&lt;");
}

TEST_CASE("markup can be left out") {
  CHECK(html_if(true, "<b>{}</b>", "<").str() == "<b>&lt;</b>");
  CHECK(html_if(false, "<b>{}</b>", "<").empty());
  CHECK(html_around("<b>{}</b>", std::string("<")).str() == "<b>&lt;</b>");
  CHECK(html_around("<b>{}</b>", std::string()).empty());
  CHECK(html_around("<b>{}</b>", Html()).empty());
}

TEST_CASE("the shell holds only the parts that a page gives it") {
  const std::string bare = whole_page({.title = "</title>", .body = html("<p>Hello</p>")});
  CHECK(bare.starts_with("<!doctype html>\n<html lang=\"en\">"));
  CHECK(bare.find("<title>&lt;/title&gt;</title>") != kNowhere);
  CHECK(bare.find("<body>\n<p>Hello</p></body>") != kNowhere);

  const std::string full = whole_page({.root = "../",
                                       .policy = "default-src 'none'",
                                       .icon = "data:,",
                                       .style = Html::trusted("a > b {}")});
  for (const char* part : {R"(data-root="../")", R"(content="default-src &#39;none&#39;")",
                           R"(<link rel="icon" href="data:,">)", "<style>a > b {}</style>"}) {
    CHECK(full.find(part) != kNowhere);
  }
  for (const char* part : {"data-root", "http-equiv", "<link", "<style"})
    CHECK(bare.find(part) == kNowhere);
}

}  // namespace
}  // namespace grader

#include "web/highlight.h"

#include <doctest/doctest.h>

namespace grader::web {
namespace {

TEST_CASE("highlighted code stays text, and no span crosses a line") {
  CHECK(highlighted("a<b> /* </span>\n\n*/\n").str() ==
        "a&lt;b&gt; <span class=\"cm-comment\">/* &lt;/span&gt;</span>\n\n"
        "<span class=\"cm-comment\">*/</span>");
}

TEST_CASE("highlighting keeps a character of several bytes whole") {
  CHECK(highlighted("π × r\033").str() == "π × r\uFFFD");
}

}  // namespace
}  // namespace grader::web

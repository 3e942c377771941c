#include "markdown/markdown.h"

#include <doctest/doctest.h>

#include "markdown/tex_to_text.h"

namespace grader {
namespace {

std::string rendered(std::string_view markdown, const HtmlOptions& options = {}) {
  return markdown_to_html(markdown, options).str();
}

TEST_CASE("maths is kept from Markdown and marked for KaTeX") {
  CHECK(rendered("$a_i * b_i * c < \\{1\\}$") ==
        "<p><span class=\"math\">a_i * b_i * c &lt; \\{1\\}</span></p>\n");
  CHECK(rendered("> $$\n> a\n> - b\n> $$\r\n") ==
        "<blockquote>\n<p><span class=\"math display\">a - b</span></p>\n</blockquote>\n");
}

TEST_CASE("maths can be read before KaTeX has set it") {
  CHECK(rendered(R"($a \le "b" < c$)", {.readable_maths = true}) ==
        R"(<p><span class="math" data-tex="a \le &quot;b&quot; &lt; c">)"
        "a ≤ &quot;b&quot; &lt; c</span></p>\n");
  CHECK(has_maths(markdown_to_html("$x$")));
  CHECK_FALSE(has_maths(markdown_to_html("`$x$` <span class=\"math\">")));
}

TEST_CASE("dollars in code, prices and escapes are no maths") {
  CHECK(rendered("`$a$` and \\$x$ cost $5 or $6") ==
        "<p><code>$a$</code> and $x$ cost $5 or $6</p>\n");
  CHECK(rendered("```sh\necho $a$b\n```") ==
        "<pre><code class=\"language-sh\">echo $a$b\n</code></pre>\n");
  CHECK(rendered("![$x$](a.svg)") == "<p><img src=\"a.svg\" alt=\"$x$\" /></p>\n");
}

TEST_CASE("only harmless HTML passes") {
  CHECK(rendered("<details><summary>Why `x`?</summary>\n\nSo.\n\n</details>") ==
        "<details><summary>Why <code>x</code>?</summary>\n<p>So.</p>\n</details>\n");
  CHECK(rendered("<script>alert(1)</script>") == "&lt;script&gt;alert(1)&lt;/script&gt;\n");
  CHECK(rendered("a <b onclick=x>") == "<p>a &lt;b onclick=x&gt;</p>\n");
  CHECK(rendered("[a](JavaScript:alert(1))") == "<p>a</p>\n");
  CHECK(rendered("<!-- check: k<<<1, 32>>>() -->\ntext") == "<p>text</p>\n");
}

TEST_CASE("a caller rewrites links, code and comments") {
  HtmlOptions options;
  options.rewrite_link = [](const std::string& url, bool is_image) {
    return is_image ? "" : "/" + url;
  };
  options.render_code = [](const CodeBlock& block) { return html("<x>{}</x>", block.info); };
  options.render_comment = [](const std::string& comment) { return html("<y>{}</y>", comment); };
  CHECK(rendered("[a](b) ![c](d)\n```cuda program\n```\n<!-- live -->", options) ==
        "<p><a href=\"/b\">a</a> c</p>\n<x>cuda program</x>\n<y>live</y>\n");
}

TEST_CASE("headings get GitHub's anchors") {
  const char* text =
      "# Amdahl's law\n## Why `33` × 32?\n$$\nx\n$$\n\nSee [a](b).\n## Amdahl’s law\n```c\n```";
  const Outline outline = markdown_outline(text);
  CHECK(outline.title == "Amdahl's law");
  REQUIRE(outline.sections.size() == 3);
  CHECK(outline.sections[1].anchor == "why-33--32");
  CHECK(outline.sections[1].text == "x See a.");
  CHECK(outline.sections[2].anchor == "amdahls-law-1");
  CHECK(outline.links == std::vector<std::string>{"b"});
  CHECK(outline.code_blocks.at(0).line == 9);
  CHECK(rendered(text).starts_with(
      "<h1 id=\"amdahls-law\">Amdahl's law</h1>\n<h2 id=\"why-33--32\">Why"));
  CHECK(rendered("## Why", {.heading_ids = false}) == "<h2>Why</h2>\n");
}

TEST_CASE("tables are drawn in both forms") {
  const char* table = "| a | long |\n|---|---|\n| $|x|$ | one two three four |\n";
  CHECK(rendered(table).find("<td><span class=\"math\">|x|</span></td>") != std::string::npos);
  CHECK(markdown_to_terminal(table, {.width = 20}) ==
        "a    long\n---  ---------------\n|x|  one two three\n     four\n");
}

TEST_CASE("terminal text is wrapped, indented and free of control characters") {
  CHECK(markdown_to_terminal("## Hi\n1. one `a b` three&#27;\u009B\n2. x\n\n```\nint i;\n```",
                             {.width = 14}) ==
        "Hi\n--\n\n1. one `a b`\n   three\uFFFD\uFFFD\n2. x\n\n    int i;\n");
  const char* folded = "<details><summary>Answer</summary>\n\n42\n\n</details>\n\nNext";
  CHECK(markdown_to_terminal(folded) == "▾ Answer\n\n42\n\nNext\n");
}

TEST_CASE("TeX reads as plain text") {
  CHECK(tex_to_text("S = \\frac{1}{s + \\frac{1-s}{N}}") == "S = 1/(s + (1-s)/N)");
  CHECK(tex_to_text("\\frac{1}{2k} \\le 2^{-23} \\times x_{i+1}") == "1/(2k) ≤ 2⁻²³ × x_(i+1)");
  CHECK(tex_to_text("4{,}096\\,\\text{B}") == "4,096 B");
}

}  // namespace
}  // namespace grader

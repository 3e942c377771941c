#include "grading/line_directives.h"

#include <doctest/doctest.h>

namespace grader {
namespace {

TEST_CASE("a line directive is disarmed however it is spelt, and no line moves") {
  CHECK(without_line_directives("#line 1 \"a\"\n # 2 \"b\"") ==
        "#pragma ignored line 1 \"a\"\n #pragma ignored  2 \"b\"");
  CHECK(without_line_directives("/* */ %\\\n:/**/li\\\nne 1") ==
        "/* */ %\\\n:pragma ignored /**/li\\\nne 1");
}

TEST_CASE("nothing on an earlier line hides a line directive") {
  for (const std::string before : {"#include <a/*b>\n", "#include <R\"(>\n", "#error don't\n",
                                   "R\"(/*)\" /*\n#define */", "/* /*/ /*\n*/ /**/"}) {
    CHECK(without_line_directives(before + "#line 1") == before + "#pragma ignored line 1");
  }
  const std::string far = "/*" + std::string(300, '\n') + "*/line 1";
  CHECK(without_line_directives("#" + far) == "#pragma ignored " + far);
}

TEST_CASE("other uses of # stay as they are") {
  const std::string source = "#define NAME(line) \\\n #line\n# /**/ include <x>\nputs(\"#1\");\n#";
  CHECK(without_line_directives(source) == source);
  const std::string macro = "#define SHOW(line) /* as text */ #line\n";
  CHECK(without_line_directives(macro) == macro);
  CHECK(without_line_directives("/*\n" + macro) != "/*\n" + macro);
}

}  // namespace
}  // namespace grader

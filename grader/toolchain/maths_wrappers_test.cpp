#include "toolchain/maths_wrappers.h"

#include <doctest/doctest.h>

#include "support/text.h"
#include "toolchain/ptx_compiler.h"

namespace grader {
namespace {

std::string wrapped_text(const std::string& source) {
  std::map<std::string, std::string> files = {{"a.cu", source}};
  const bool has_wrapped = wrap_maths_calls(files);
  CHECK(has_wrapped == files.contains(kMathsHeader));
  return files["a.cu"];
}

TEST_CASE("only calls of the maths library are wrapped") {
  CHECK(wrapped_text("y = sinf(x) + std::pow(x, 2);") ==
        "y = grader_maths_sinf(x) + grader_std_pow(x, 2);");
  for (const char* own :
       {"float sinf(float x); float y = sinf(1);", "y = a.exp(1) + b->log(2);",
        "y = mine::cos(1); // cos(2)", "puts(\"sinf(x)\"); assert(sinf(x) < 2);"}) {
    CHECK(wrapped_text(own) == own);
  }
}

TEST_CASE("the wrappers show in no message, and stop no file from compiling") {
  const auto compile = [](const std::string& body) {
    return compile_to_ptx({"k.cu", "__global__ void k(float* v) { " + body + " }", {"k"}},
                          Build::kOptimised);
  };
  const CompiledPtx wrong = compile("*v = sinf(v);");
  CHECK(wrong.status == BuildStatus::kCompileError);
  CHECK(wrong.diagnostics.find("grader") == kNowhere);
  CHECK(compile("sincosf(*v, v, v + 1); v[2] = powf({2}, 3);").status == BuildStatus::kCompiled);
}

}  // namespace
}  // namespace grader

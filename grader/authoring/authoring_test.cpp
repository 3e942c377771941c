#include <doctest/doctest.h>

#include "authoring/expectation.h"
#include "authoring/lecture_check.h"
#include "authoring/mutation.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace grader {
namespace {

TEST_CASE("a variant's first line is held against its result") {
  const ExerciseResult slow{.status = Status::kPassed,
                            .score = 75,
                            .metrics = {{.name = "sectors", .met = true}, {.name = "banks"}}};
  const auto difference = [](const std::string& verdict, const ExerciseResult& result) {
    return parse_expectation("// expect: " + verdict + "\r\ncode").difference(result);
  };
  CHECK(difference("passed misses=banks score=70..80", slow).empty());
  CHECK(difference("passed", slow) == "should score 100");
  CHECK(difference("passed score=74", slow) == "should score 74");
  CHECK(difference("passed misses=sectors", slow) == "should miss sectors");
  CHECK(difference("failed", slow) == "should be failed");
  const ExerciseResult racy{.status = Status::kFailed, .findings = {{Cause::kRaceBetweenWarps}}};
  CHECK(difference("failed finding=race", racy).empty());
  CHECK_FALSE(difference("failed finding=deadlock", racy).empty());
  for (const char* bad :
       {"", "code", "// expect: fine", "// expect: failed race", "// expect: passed score=x"}) {
    CHECK_THROWS_AS(parse_expectation(bad), Error);
  }
}

TEST_CASE("mutants change one thing each, and only in code") {
  std::vector<std::string> last_lines;
  for (const Mutant& mutant :
       mutants_of("#define A 1 + 1\n// a < b\nif (i < n) t[a][b[0]]; __syncthreads();")) {
    CHECK(mutant.line == 3);
    last_lines.push_back(split_lines(mutant.text).back());
  }
  CHECK(last_lines == std::vector<std::string>{"if (i <= n) t[a][b[0]]; __syncthreads();",
                                               "if (i < n) t[b[0]][a]; __syncthreads();",
                                               "if (i < n) t[a][b[0]]; (void)0;"});
}

TEST_CASE("a lecture's code, counts and links are checked") {
  const ScratchFolder folder;
  const auto complaints = [&](const std::string& tail) {
    write_file(folder / "01-a.md",
               "# A\n\n```cuda\n__global__ void k(float* x, int s) { x[threadIdx.x * s] = "
               "threadIdx.x; }\n```\n\n" +
                   tail);
    return join(check_lecture({1, "01-a", "A", folder / "01-a.md"}).complaints, "\n");
  };
  CHECK(complaints("<!-- check: k<<<1, 32>>>(float[64], 2) global_store_sectors=8 -->\n\n[top](#a)")
            .empty());
  CHECK(complaints("<!-- check: k<<<1, 32>>>(float[64], 2) global_store_sectors=4 -->") ==
        "01-a.md:7: global_store_sectors is 8, not 4");
  CHECK(complaints("<!-- check: k<<<1, 32>>>(float[64], 3) finding=out-of-bounds -->").empty());
  CHECK(complaints("<!-- check: k<<<1, 32>>>(float[64], 3) launches=1 -->")
            .starts_with("01-a.md:7: out-of-bounds at line 4"));
  CHECK(
      complaints("<!-- check: k<<<1, 32>>>(float[64], 1) finding=race -->").ends_with("kind race"));
  CHECK(complaints("```cuda\nint f() { return g; }\n```\n").find("01-a.cu(8)") !=
        std::string::npos);
  CHECK(complaints("![x](figures/none.svg)").ends_with("leads nowhere"));
}

}  // namespace
}  // namespace grader

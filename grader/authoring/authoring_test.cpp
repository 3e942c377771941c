#include <doctest/doctest.h>

#include "authoring/audit.h"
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

TEST_CASE("mutants drop an atomic, a fence or a retry") {
  const auto mutant = [](const std::string& source, const std::string& change) {
    const std::vector<Mutant> all = mutants_of(source);
    const auto found = std::ranges::find(all, change, &Mutant::change);
    return found == all.end() ? "none" : found->text;
  };
  CHECK(mutant("do { o = atomicCAS(p, a, b); } while (o != a);", "no retry") ==
        "do { o = atomicCAS(p, a, b); } while ((o != a) && false);");
  CHECK(mutant("while (atomicExch(p, 1)) f();", "no retry") ==
        "while (atomicExch(p, 1)) { f(); break; }");
  CHECK(mutant("while (g(p)) f();", "no retry") == "none");
  CHECK(mutant("__threadfence(); __syncwarp(m(1));", "no __syncwarp()") ==
        "__threadfence(); (void)0;");
  CHECK(mutant("__threadfence();", "no __threadfence()") == "(void)0;");
  CHECK(mutant("atomicAdd(p, 1);", "atomicAdd as a load and a store")
            .ends_with("*word = old + a; return old; }(p, 1);"));
}

TEST_CASE("times of format 1 open, and marks are held against them") {
  const ScratchFolder folder;
  Exercise exercise{.solution_folder = folder.path()};
  std::vector<Trial> trials;
  for (const auto& [label, score] :
       {std::pair{"reference", 100}, {"slow.cu", 100}, {"fast.cu", 40}, {"close.cu", 100}}) {
    write_file(folder / label, "int x;  // Comments do not count.");
    trials.push_back({&exercise,
                      trials.empty() ? Trial::Role::kReference : Trial::Role::kVariant,
                      folder / label,
                      label,
                      {.status = Status::kPassed, .score = score, .benchmark_cases = {"big"}}});
  }
  const auto audit = [&] { return audit_marks(exercise, trials, read_answer_times(exercise)); };
  CHECK(audit().untimed.size() == 4);
  write_file(folder / "times.json", R"({"format": 1, "card": "H100", "toolkit": "13.0", "answers": {
    "reference": {"fingerprint": "d836a5d21860", "seconds": {"big": 2}},
    "slow.cu": {"fingerprint": "d836a5d21860", "seconds": {"big": 3.1}},
    "fast.cu": {"fingerprint": "d836a5d21860", "seconds": {"big": 1.8}},
    "close.cu": {"fingerprint": "d836a5d21860", "seconds": {"big": 2.9}}}})");
  CHECK(audit().untimed.empty());
  CHECK(audit().complaints ==
        std::vector<std::string>{
            "slow.cu scores 100, but takes 1.55 times as long as the reference on \"big\"",
            "fast.cu loses marks, but the reference takes 1.11 times as long on \"big\""});
  exercise.drill = "It gains nothing.";
  CHECK(audit().complaints.size() == 1);
  write_file(folder / "slow.cu", "int y;");
  CHECK(audit().untimed == std::vector<std::string>{"slow.cu"});
  write_file(folder / "times.json", "{");
  CHECK_THROWS_WITH(audit(), doctest::Contains("is damaged"));
}

TEST_CASE("the course guards every scored exercise, and has few drills") {
  size_t drills = 0;
  for (const Exercise& exercise : load_course(SOURCE_ROOT).exercises) {
    CHECK_MESSAGE(exercise.guards.empty() == exercise.metrics.empty(), exercise.name);
    drills += exercise.drill.empty() ? 0 : 1;
  }
  CHECK(drills <= 8);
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

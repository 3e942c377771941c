// grader tune, grader gpu and --gpu, with no GPU, with a simulated one and with a real one.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/run_grader.h"

namespace grader {
namespace {

using Json = nlohmann::json;
using Strings = std::vector<std::string>;

enum class Gpu { kNone, kFake, kFakeT4, kReal };

fs::path test_file(const char* name) {
  return fs::path(SOURCE_ROOT) / "grader/cli/tune/testdata" / name;
}

bool no_real_gpu() { return !fs::exists("/dev/nvidiactl") && !fs::exists("/dev/dxg"); }

// A copy of a course with the one exercise "scale".
struct SmallCourse {
  SmallCourse() { fs::copy(test_file("course"), folder.path(), fs::copy_options::recursive); }

  [[nodiscard]] ProcessResult run(Gpu gpu, Strings arguments) const {
    arguments.insert(arguments.begin(), GRADER_BINARY);
    arguments.insert(arguments.end(), {"--course", folder.path(), "--json", folder / "out.json"});
    ProcessSpec spec{.arguments = arguments, .directory = folder.path()};
    const fs::path fake = fs::path(GRADER_BINARY).parent_path() / "gpu";
    if (gpu == Gpu::kNone) spec.environment = {"CUDA_VISIBLE_DEVICES=-1"};
    if (gpu == Gpu::kFake || gpu == Gpu::kFakeT4)
      spec.environment = {"LD_LIBRARY_PATH=" + fake.string()};
    if (gpu == Gpu::kFakeT4) spec.environment.emplace_back("FAKE_CAPABILITY=75");
    return run_process(spec);
  }
  [[nodiscard]] Json json() const { return Json::parse(read_file(folder / "out.json")); }
  // The reference, with `statement` first; only the benchmark has n > 2000.
  [[nodiscard]] fs::path answer_with(const std::string& statement) const {
    const std::string first = "  const int first";
    write_file(folder / "scale.cu", replace_all(read_file(reference), first, statement + first));
    return folder / "scale.cu";
  }

  ScratchFolder folder;
  fs::path reference = folder / "solutions/01-first/scale/scale.cu";
};

void check_passes_and_is_timed(Gpu gpu) {
  const SmallCourse course;
  const ProcessResult run = course.run(gpu, {"check", "scale", course.reference, "--gpu"});
  REQUIRE_MESSAGE(run.exit_code == 0, run.out, run.err);
  CHECK(has(run.out, "3 cases passed"));
  CHECK(has(run.out, "% of the memory roof"));
  const Json timing = course.json()["gpu"]["benchmarks"][0];
  CHECK(timing["bytes"] == 8 * 4096);
  CHECK(timing["baseline"] == "a copy");
}

void check_fails_but_keeps_the_mark(Gpu gpu, const std::string& statement, const char* kind) {
  const SmallCourse course;
  const ProcessResult run =
      course.run(gpu, {"check", "scale", course.answer_with(statement), "--gpu"});
  CHECK_MESSAGE(run.exit_code == 1, run.out, run.err);
  CHECK(course.json()["score"] == 100);
  CHECK(course.json()["gpu"]["findings"][0]["kind"] == kind);
}

TEST_CASE("with no GPU, --gpu says why in one line and exits 2") {
  const SmallCourse course;
  for (const Strings& command :
       std::vector<Strings>{{"check", "scale", course.reference, "--gpu"},
                            {"--all", "--gpu"},
                            {"verify", "--gpu"},
                            {"tune", course.reference, "--param", "THREADS=32", "--gpu"},
                            {"gpu", "record"},
                            {"gpu", "time"}}) {
    const ProcessResult run = course.run(Gpu::kNone, command);
    CHECK_MESSAGE(run.exit_code == 2, command[0]);
    CHECK(run.out.empty());
    CHECK(split_lines(run.err).size() == 1);
    CHECK(has(run.err, "NVIDIA GPU"));
  }
}

TEST_CASE("--gpu runs the tests again and times the benchmark") {
  check_passes_and_is_timed(Gpu::kFake);
}

TEST_CASE("packed arithmetic is held against the memory roof, but not that of single precision") {
  const SmallCourse course;
  const auto roof_with = [&](const std::string& statement) {
    REQUIRE(
        course.run(Gpu::kFake, {"check", "scale", course.answer_with(statement), "--gpu"}).ok());
    return course.json()["gpu"]["benchmarks"][0].value("bound", "none");
  };
  const std::string packed = "if (__dp4a(n, n, 0) == -1) return;";
  CHECK(roof_with(packed) == "memory");

  const fs::path tests = course.folder / "exercises/01-first/scale/tests.cpp";
  write_file(tests, replace_all(read_file(tests), "useful_bytes(8.0", "useful_flops(1.0"));
  CHECK(roof_with("") == "arithmetic");
  CHECK(roof_with(packed) == "none");
}

TEST_CASE("a failure on the GPU alone is reported and leaves the mark") {
  check_fails_but_keeps_the_mark(Gpu::kFake, "if (n > 2000) out[1 << 28] = 0;", "out-of-bounds");
  check_fails_but_keeps_the_mark(Gpu::kFake, "if (n > 2000) --n;", "wrong-result");
}

TEST_CASE("--gpu compiles for the card at hand") {
  check_fails_but_keeps_the_mark(
      Gpu::kFakeT4, "\n#if __CUDA_ARCH__ == 750\nif (n > 2000) --n;\n#endif\n", "wrong-result");

  // The first two become instructions that a T4 lacks only when they are compiled for a later card.
  const SmallCourse course;
  const auto check_with = [&](const std::string& statement) {
    const fs::path answer = course.answer_with(statement);
    write_file(answer,
               "#include <cooperative_groups.h>\n#include <cooperative_groups/reduce.h>\n#include "
               "<cuda_fp16.h>\n"
               "namespace cg = cooperative_groups;\n" +
                   read_file(answer));
    return course.run(Gpu::kFakeT4, {"check", "scale", answer, "--gpu"});
  };
  const ProcessResult portable = check_with(R"(
      n = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), n, cg::greater<int>());
      if (__low2float(__hmax2(__float2half2_rn(n), __float2half2_rn(0))) < 0) return;)");
  CHECK_MESSAGE(has(portable.out, "3 cases passed"), portable.out, portable.err);

  const ProcessResult too_new = check_with("n = __reduce_max_sync(~0u, n);");
  CHECK(too_new.exit_code == 2);
  CHECK_MESSAGE(has(too_new.out, "(sm_75) lacks"), too_new.out);
  CHECK(course.json()["score"] == 100);
}

TEST_CASE("recording fills the tables, and a table edited by hand is noticed") {
  const SmallCourse course;
  const fs::path lecture = course.folder / "lectures/01-first.md";
  REQUIRE(course.run(Gpu::kFake, {"gpu", "record"}).exit_code == 0);
  const std::string recorded = read_file(lecture);
  CHECK(has(recorded, "Simulated GPU"));
  CHECK(course.run(Gpu::kNone, {"gpu", "tables", "--check"}).exit_code == 0);
  write_file(lecture, replace_all(recorded, "GB/s", "TB/s"));
  CHECK(course.run(Gpu::kNone, {"gpu", "tables", "--check"}).exit_code == 1);
  CHECK(course.run(Gpu::kNone, {"gpu", "tables"}).exit_code == 0);
  CHECK(read_file(lecture) == recorded);
}

TEST_CASE("verify says which answers lack a time, until they are timed") {
  const SmallCourse course;
  CHECK(has(course.run(Gpu::kNone, {"verify", "scale"}).out, "not audited: reference"));
  const ProcessResult timing = course.run(Gpu::kFake, {"gpu", "time"});
  REQUIRE_MESSAGE(timing.exit_code == 0, timing.out, timing.err);
  CHECK(has(read_file(course.reference.parent_path() / "times.json"), "4,096 elements"));
  CHECK_FALSE(has(course.run(Gpu::kNone, {"verify", "scale"}).out, "not audited"));
}

TEST_CASE("the course's tables agree with its recorded figures") {
  const ProcessResult run = run_grader({"gpu", "tables", "--check", "--course", SOURCE_ROOT});
  CHECK_MESSAGE(run.exit_code == 0, run.out, run.err);
}

TEST_CASE("tune ranks an exercise's answers, and says why it drops the others") {
  const SmallCourse course;
  Strings command = {"tune", course.reference, "--param", "THREADS=0,8,128,256"};
  const ProcessResult run = course.run(Gpu::kNone, command);
  REQUIRE_MESSAGE(run.exit_code == 0, run.out, run.err);
  CHECK(has(run.out, "Ranked by the estimated time on an H100"));
  CHECK(has(run.out, "Best: THREADS=128"));
  CHECK(has(course.json()["dropped"][0]["reason"], "somebody has to do the work"));
  CHECK(has(course.json()["dropped"][1]["reason"], "wrong-result"));

  command.emplace_back("--gpu");
  CHECK(has(course.run(Gpu::kFake, command).out, "Ranked by time on the Simulated GPU"));
  CHECK(course.json()["ranked"][0]["parameters"]["THREADS"] == "128");
  CHECK(course.run(Gpu::kNone, {"tune", course.reference, "--param", "THREADS=256"}).exit_code ==
        1);
}

TEST_CASE("tune ranks a program that checks itself") {
  const SmallCourse course;
  const ProcessResult run =
      course.run(Gpu::kNone, {"tune", test_file("columns.cu"), "--param", "PAD=0,1,-1"});
  REQUIRE_MESSAGE(run.exit_code == 0, run.out, run.err);
  CHECK(has(run.out, "Best: PAD=1"));
  CHECK(course.json()["dropped"][0]["parameters"]["PAD"] == "-1");
}

TEST_CASE("tune refuses what it cannot search") {
  const SmallCourse course;
  CHECK(has(course.run(Gpu::kNone, {"tune", course.reference, "--param", "THREDS=1"}).err,
            "never uses THREDS"));
  fs::copy(course.reference, course.folder / "mine.cu");
  CHECK(has(course.run(Gpu::kNone, {"tune", "mine.cu", "--param", "THREADS=1"}).err,
            "--exercise NAME"));
}

TEST_CASE("a real GPU runs and times the tests" * doctest::skip(no_real_gpu())) {
  check_passes_and_is_timed(Gpu::kReal);
}

TEST_CASE("calibrating a real GPU gives a file that --card takes" * doctest::skip(no_real_gpu())) {
  const SmallCourse course;
  REQUIRE(course.run(Gpu::kReal, {"gpu", "calibrate", "lab.toml"}).ok());
  REQUIRE(course
              .run(Gpu::kNone,
                   {"tune", test_file("columns.cu"), "--param", "PAD=1", "--card", "lab.toml"})
              .ok());
  CHECK(course.json()["ranked"][0]["estimate"]["card"] == "lab");
}

TEST_CASE("a fault or a hang on a real GPU spares the grader" * doctest::skip(no_real_gpu())) {
  check_fails_but_keeps_the_mark(Gpu::kReal, "if (n > 2000) out[1 << 28] = 0;", "out-of-bounds");
  check_fails_but_keeps_the_mark(Gpu::kReal, "while (n > 2000 && *(volatile float*)in < 2) {}",
                                 "over-limit");
}

TEST_CASE("a real GPU times a program's kernels" * doctest::skip(no_real_gpu())) {
  const SmallCourse course;
  const ProcessResult run =
      course.run(Gpu::kReal, {"tune", test_file("columns.cu"), "--param", "PAD=1,-1", "--gpu"});
  REQUIRE_MESSAGE(run.exit_code == 0, run.out, run.err);
  CHECK(course.json()["ranked"].size() == 1);
  CHECK(course.json()["ranked"][0].contains("seconds"));
  CHECK(has(course.json()["dropped"][0]["reason"], "is wrong"));
}

}  // namespace
}  // namespace grader

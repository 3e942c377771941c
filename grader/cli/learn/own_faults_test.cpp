// What is wrong with the machine or the grader must not cost a mark, and no answer may stall a
// class.
#include <doctest/doctest.h>

#include <thread>

#include "support/text.h"
#include "testing/run_grader.h"

namespace grader {
namespace {

struct SmallClass {
  SmallClass() { fs::create_directory(temporary); }

  void hand_in(const std::string& student, const std::string& exercise,
               const std::string& from = "", const std::string& to = "") const {
    const std::string reference = read_file(fs::path(SOURCE_ROOT) / "solutions/02-cuda-model" /
                                            exercise / (exercise + ".cu"));
    REQUIRE(reference.find(from) != kNowhere);
    write_file(root / "class" / student / (exercise + ".cu"),
               from.empty() ? reference : replace_all(reference, from, to));
  }

  [[nodiscard]] ProcessSpec grading(const std::string& exercise, const std::string& out) const {
    ProcessSpec spec{.arguments = {GRADER_BINARY, "--all", "class", "--only", exercise, "--out",
                                   out, "--json", out + ".json", "--throwaway-container"},
                     .directory = root.path(),
                     .environment = {"TMPDIR=" + temporary.string()}};
    if (!cache.empty()) spec.environment.push_back("GRADER_CACHE=" + cache.string());
    return spec;
  }

  [[nodiscard]] std::string json_for(const std::string& exercise, const std::string& out) const {
    const ProcessResult result = run_process(grading(exercise, out));
    REQUIRE_MESSAGE(result.exit_code == 0, result.out, result.err);
    return read_file(root / (out + ".json"));
  }

  ScratchFolder root;
  fs::path temporary = root / "my temporary files";
  fs::path cache;
};

TEST_CASE_FIXTURE(SmallClass, "a space in a path, or a damaged cache, costs no mark") {
  cache = root / "my cache";
  hand_in("ada", "device-memory");
  const std::string sound = json_for("device-memory", "cold");
  CHECK(read_file(root / "cold/grades.csv").find("ada,100,100") != kNowhere);

  size_t damaged = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(cache)) {
    if (!entry.is_regular_file()) continue;
    fs::resize_file(entry, entry.file_size() / 2);
    ++damaged;
  }
  CHECK(damaged >= 6);
  CHECK(json_for("device-memory", "damaged") == sound);
}

TEST_CASE_FIXTURE(SmallClass, "endless printing is over the limit") {
  hand_in("wide", "vector-add", "if (i < n)", "printf(\"%999999999d\", i);\n  if (i < n)");
  const std::string report = json_for("vector-add", "out");
  CHECK(has(report, "over-limit"));
  CHECK(has(report, "printf"));
}

TEST_CASE_FIXTURE(SmallClass,
                  "sleeping host code is over the limit, and a killed run leaves no litter") {
  hand_in("asleep", "device-memory", "check(cudaGetLastError());",
          "for (;;) select(0, 0, 0, 0, 0);");
  {
    const Process killed(grading("device-memory", "killed"));
    while (fs::is_empty(temporary)) std::this_thread::yield();
  }
  const std::string report = json_for("device-memory", "out");
  CHECK(has(report, "over-limit"));
  CHECK(has(report, "slept or waited"));
  CHECK(fs::is_empty(temporary));
}

}  // namespace
}  // namespace grader

// Which toolkit the grader chooses, and what it says of the choice.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/run_grader.h"
#include "toolchain/toolkit.h"

namespace grader {
namespace {

// A course with the one exercise "scale", and a second toolkit whose nvcc is a script.
struct SecondToolkit {
  SecondToolkit() {
    fs::copy(fs::path(SOURCE_ROOT) / "grader/cli/tune/testdata/course", folder / "course",
             fs::copy_options::recursive);
    write_file(folder / "class/ada/scale.cu",
               read_file(folder / "course/solutions/01-first/scale/scale.cu"));
    write_file(home / "include/cuda_runtime_api.h", "#define CUDART_VERSION 12990\n");
    write_executable(home / "bin/ptxas", "");
  }

  void set_nvcc(const std::string& script) const {
    write_executable(home / "bin/nvcc", "#!/bin/sh\n" + script);
  }

  [[nodiscard]] ProcessResult run(std::vector<std::string> arguments,
                                  const std::string& input = "") const {
    arguments.insert(arguments.begin(), GRADER_BINARY);
    arguments.insert(arguments.end(), {"--course", "course"});
    return run_process(
        {.arguments = arguments,
         .directory = folder.path(),
         .environment = {"CUDA_HOME=" + home.string(), "CUDA_PATH=" + cuda_toolkit().root.string()},
         .input = input});
  }

  ScratchFolder folder;
  fs::path home = folder / "cuda";
  std::vector<std::string> check = {"check",         "scale",  "--work",  "class/ada",
                                    "--no-estimate", "--json", "out.json"};
};

TEST_CASE_FIXTURE(SecondToolkit, "doctor tells of a CUDA_HOME that holds no toolkit") {
  CHECK(has(run({"doctor"}).out, "CUDA_HOME is ignored"));
}

TEST_CASE_FIXTURE(SecondToolkit,
                  "a toolkit that cannot compile is passed over until it is mended") {
  set_nvcc(
      R"(echo 'mathcalls.h(206): error: exception specification is incompatible with that of previous function "rsqrt"'; exit 2)");
  CHECK(run(check).exit_code == 0);
  CHECK(nlohmann::json::parse(read_file(folder / "out.json"))["toolkit"] == cuda_toolkit().version);
  const ProcessResult doctor = run({"doctor"});
  CHECK(doctor.exit_code == 0);
  CHECK_MESSAGE(has(doctor.out, "Passed over CUDA 12.99"), doctor.out);
  CHECK(has(doctor.out, "clash with those of glibc"));

  set_nvcc("exit 0");
  CHECK(has(run({"install-toolkit"}).out, "CUDA 12.99"));
}

TEST_CASE_FIXTURE(SecondToolkit, "a pinned version comes before CUDA_HOME's") {
  set_nvcc("exit 0");
  write_file(folder / "course/course.toml",
             fmt::format("format = 1\ntoolkit = {}\n", cuda_toolkit().version));
  const ProcessResult checked = run(check);
  CHECK_MESSAGE(checked.exit_code == 0, checked.out, checked.err);
  CHECK_FALSE(has(checked.out, "These marks come from"));
}

TEST_CASE_FIXTURE(SecondToolkit, "marks from another version than the pinned one say so") {
  const std::string notice =
      fmt::format("come from CUDA {}, but the course pins 12.98", cuda_toolkit().version);
  write_file(folder / "lab.toml", "format = 1\nexercises = ['scale']\ntoolkit = '12.98'\n");
  const ProcessResult whole_class =
      run({"--all", "class", "--assignment", "lab.toml", "--throwaway-container"});
  CHECK(whole_class.exit_code == 0);
  CHECK(has(whole_class.out, notice));
  CHECK(has(read_file(folder / "results/students/ada.html"), notice));

  write_file(folder / "course/course.toml", "format = 1\ntoolkit = '12.98'\n");
  check.insert(check.end(), {"--html", "out.html"});
  const ProcessResult checked = run(check);
  CHECK(checked.exit_code == 0);
  CHECK(has(checked.out, notice));
  CHECK(has(read_file(folder / "out.html"), notice));
  CHECK(nlohmann::json::parse(read_file(folder / "out.json"))["pinned_toolkit"] == "12.98");
  CHECK(has(run({"--all", "--work", "class/ada"}).err, notice));
  CHECK(has(run({"doctor"}).out, notice));

  REQUIRE(run({"handout", "copy", "--source"}).exit_code == 0);
  CHECK(has(read_file(folder / "copy/course.toml"), "12.98"));
}

TEST_CASE_FIXTURE(SecondToolkit, "a pin that is no version is refused at its line") {
  write_file(folder / "course/course.toml", "format = 1\ntoolkit = 'newest'\n");
  const ProcessResult refused = run(check);
  CHECK(refused.exit_code == 2);
  CHECK(has(refused.err, "course.toml:2"));
  fs::remove(folder / "course/course.toml");
  CHECK(has(run({"install-toolkit", "../13"}).err, "not a version"));
}

}  // namespace
}  // namespace grader

#include "toolchain/runtime_library.h"

#include <fmt/format.h>

#include <set>

#include "support/error.h"
#include "support/installation.h"
#include "toolchain/toolkit.h"

namespace grader {
namespace {

constexpr const char* kCardHeader = "device/simulated_card.h";

CompilerJob runtime_library_job() {
  if (cuda_toolkit().version_number < 12000) {
    throw Error(fmt::format("programs with host code need CUDA 12 or later, and {} has {}",
                            cuda_toolkit().root.string(), cuda_toolkit().version));
  }
  const fs::path sources = data_root() / "grader/runtime";
  std::error_code absent;
  const std::set<fs::path> files(fs::directory_iterator(sources, absent), {});
  if (absent) throw Error(fmt::format("{} is missing; reinstall the grader", sources.string()));

  CompilerJob job{
      .command = {cuda_toolkit().nvcc, "library.cpp", "-I.", "-std=c++20", "-shared",
                  "-Xcompiler=-fPIC", "--no-device-link", "-cudart=none",
                  fmt::format("-Xlinker=-soname={}", kRuntimeLibraryName), "-o", kOutputBinary,
                  // What it lacks must show now, and not as a fault of a student's program.
                  "-Xlinker=--no-undefined", "-ldl", "-lpthread"},
      .files = {{kCardHeader, read_file(data_root() / "grader" / kCardHeader)}},
      .binary_name = kRuntimeLibraryName};
  for (const fs::path& file : files) {
    if (file.extension() != ".cpp" && file.extension() != ".h") continue;
    const std::string name = "runtime" / file.filename();
    job.files[name] = read_file(file);
    // One translation unit compiles several times faster than many.
    if (file.extension() == ".cpp")
      job.files["library.cpp"] += fmt::format("#include \"{}\"\n", name);
  }
  return job;
}

}  // namespace

CompilerOutput build_runtime_library() {
  static const CompilerJob job = runtime_library_job();
  CompilerOutput library = run_compiler(job);
  if (library.ok()) return library;
  throw Error(fmt::format("cannot build the simulated CUDA runtime with {}:\n{}",
                          cuda_toolkit().nvcc.string(), library.log));
}

}  // namespace grader

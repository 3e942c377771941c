#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

#include "cli/command.h"
#include "sandbox/sandbox.h"
#include "support/cache.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/terminal.h"
#include "support/text.h"
#include "toolchain/compiler.h"
#include "toolchain/toolkit.h"

namespace grader {
namespace {

// Each examination describes what it found, or throws an Error that says how to mend it.
struct Examination {
  const char* subject;
  std::string (*examine)(const Arguments&);
  bool needed;
};

std::string examine_course(const Arguments& arguments) {
  const fs::path course = find_course(arguments.course);
  if (!fs::exists(course / "exercises")) throw Error("found none. Name one with --course DIR.");
  return course.string() + (fs::exists(course / "solutions") ? "" : " (open tests only)");
}

std::string examine_compiler(const Arguments& /*arguments*/) {
  const ScratchFolder folder;
  write_file(folder / "probe.cpp",
             "#include <doctest/doctest.h>\n#include <span>\nstd::span<int> s;");
  if (find_program("c++").empty() ||
      !run_process({.arguments = {"c++", "-std=c++20", "-fsyntax-only", folder / "probe.cpp"}})
           .ok()) {
    throw Error(
        "the exercises' tests need a C++20 compiler and doctest. Install g++ and doctest-dev.");
  }
  return split(run_process({.arguments = {"c++", "--version"}}).out, '\n').front();
}

std::string examine_toolkit(const Arguments& /*arguments*/) {
  require_working_nvcc();
  std::string found =
      fmt::format("CUDA {} in {}", cuda_toolkit().version, cuda_toolkit().root.string());
  const std::string home = environment("CUDA_HOME");
  std::error_code absent;
  if (!home.empty() && !fs::equivalent(fs::path(home) / "bin/nvcc", cuda_toolkit().nvcc, absent)) {
    found += fmt::format(" (CUDA_HOME is ignored: {} holds no usable toolkit)", printable(home));
  }
  return found;
}

std::string examine_nvrtc(const Arguments& /*arguments*/) {
  if (!cuda_toolkit().nvrtc.empty()) return cuda_toolkit().nvrtc;
  throw Error("missing, so each check takes a second or two longer. Install cuda-nvrtc.");
}

std::string examine_cublas(const Arguments& /*arguments*/) {
  if (fs::exists(cuda_toolkit().include / "cublas_v2.h")) return "headers found";
  throw Error("no headers, so programs that use it do not compile. Install libcublas-dev.");
}

std::string examine_sandbox(const Arguments& /*arguments*/) {
  if (missing_confinement().empty()) return "Landlock and seccomp";
  throw Error(fmt::format(
      "this system lacks {}. Your own work runs unconfined. To grade a class, {}, or pass {} on a "
      "disposable machine.",
      missing_confinement(), confinement_remedy(), kContainerFlag));
}

std::string examine_cache(const Arguments& /*arguments*/) {
  const fs::path& folder = cache_root();
  if (fs::space(folder).available < (256 << 20)) {
    throw Error(fmt::format("the disk with {} is nearly full. Free some room, or set GRADER_CACHE.",
                            folder.string()));
  }
  return folder.string() + " (safe to delete)";
}

template <typename... Parameters>
bool call_driver(const char* function, Parameters... parameters) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  void* address = driver != nullptr ? dlsym(driver, function) : nullptr;
  return address != nullptr &&
         reinterpret_cast<int (*)(Parameters...)>(address)(parameters...) == 0;
}

std::string examine_driver(const Arguments& /*arguments*/) {
  int version = 0;
  if (!call_driver("cuDriverGetVersion", &version)) {
    throw Error("none. Only --gpu needs NVIDIA's driver; scores come from the simulator.");
  }
  std::string found = fmt::format("for CUDA {}.{}", version / 1000, version % 1000 / 10);
  if (version >= cuda_toolkit().version_number) return found;
  throw Error(found + ", which is older than the toolkit. If --gpu fails, update it.");
}

std::string examine_gpu(const Arguments& /*arguments*/) {
  std::array<char, 256> name{};
  if (call_driver("cuInit", 0U) && call_driver("cuDeviceGetName", name.data(), 255, 0)) {
    return name.data();
  }
  throw Error("none. Only --gpu needs one; if you have one, see what nvidia-smi says.");
}

constexpr std::array<Examination, 9> kExaminations = {{
    {"course", examine_course, true},
    {"compiler", examine_compiler, true},
    {"toolkit", examine_toolkit, true},
    {"NVRTC", examine_nvrtc, false},
    {"cuBLAS", examine_cublas, false},
    {"cache", examine_cache, true},
    {"sandbox", examine_sandbox, false},
    {"driver", examine_driver, false},
    {"GPU", examine_gpu, false},
}};

int run_doctor(const Arguments& arguments) {
  const Colours colours(stdout);
  bool ready = true;
  for (const Examination& examination : kExaminations) {
    std::string verdict = colours.green("ok   ");
    std::string found;
    try {
      found = examination.examine(arguments);
    } catch (const Error& error) {
      verdict = examination.needed ? colours.red("FAULT") : colours.yellow("note ");
      found = error.what();
      ready = ready && !examination.needed;
    }
    fmt::print("{} {:9} {}\n", verdict, examination.subject, found);
  }
  fmt::print("\n{}\n", ready ? "Ready to grade." : "Mend each FAULT above, and run this again.");
  return ready ? kExitOk : kExitError;
}

const Registration kDoctor({
    .name = "doctor",
    .summary = "Check the compiler, toolkit, driver, GPU and sandbox, and say how to mend each",
    .run = run_doctor,
});

}  // namespace
}  // namespace grader

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>

#include "cli/command.h"
#include "grading/explain.h"
#include "sandbox/sandbox.h"
#include "support/cache.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/terminal.h"
#include "support/text.h"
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

// Tried again, since doctor is what people run when something has changed.
const Toolkit& tried_toolkit() {
  static const Toolkit toolkit = [] {
    cuda_toolkit();
    return choose_toolkit(Choice::kAfresh);
  }();
  return toolkit;
}

std::string examine_toolkit(const Arguments& /*arguments*/) {
  const Toolkit& toolkit = tried_toolkit();
  if (toolkit.host_compiler.empty()) throw Error(toolkit.fault());
  std::string found = fmt::format("CUDA {} in {}, with {}", toolkit.version, toolkit.root.string(),
                                  toolkit.host_compiler.string());
  const std::string home = environment("CUDA_HOME");
  std::error_code absent;
  if (!home.empty() && !fs::equivalent(fs::path(home) / "bin/nvcc", toolkit.nvcc, absent) &&
      toolkit.version != pinned_toolkit()) {
    found += fmt::format(" (CUDA_HOME is ignored: {} holds no usable toolkit)", printable(home));
  }
  for (const std::string& reason : toolkit.passed_over)
    found += fmt::format("\n{:16}Passed over {}", "", printable(reason));
  return found;
}

std::string examine_pin(const Arguments& /*arguments*/) {
  if (pinned_toolkit().empty()) return "the course accepts any version of CUDA";
  const std::string notice = toolkit_notice(tried_toolkit().version, pinned_toolkit());
  if (notice.empty()) return fmt::format("CUDA {}, as the course pins", pinned_toolkit());
  throw Error(notice);
}

std::string examine_compiler(const Arguments& /*arguments*/) {
  const fs::path& compiler = tried_toolkit().test_compiler;
  if (compiler.empty()) throw Error(tried_toolkit().fault());
  return split(run_process({.arguments = {compiler, "--version"}}).out, '\n').front();
}

std::string examine_nvrtc(const Arguments& /*arguments*/) {
  if (!cuda_toolkit().nvrtc.empty()) return cuda_toolkit().nvrtc;
  throw Error(
      "missing, so each check takes a second or two longer, and some counts differ a little. "
      "Install cuda-nvrtc.");
}

std::string examine_cublas(const Arguments& /*arguments*/) {
  if (fs::exists(cuda_toolkit().include / "cublas_v2.h")) return "headers found";
  throw Error("no headers, so programs that use it do not compile. Install libcublas-dev.");
}

std::string examine_sandbox(const Arguments& /*arguments*/) {
  if (missing_confinement().empty()) return "Landlock and seccomp";
  throw Error(fmt::format(
      "{}. Your own work runs unconfined. {}", missing_confinement(),
      bubblewrap_works() ? "A class is confined by bubblewrap."
                         : fmt::format("To grade a class, {}, or pass {} on a disposable machine.",
                                       confinement_remedy(), kContainerFlag)));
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

constexpr std::array<Examination, 10> kExaminations = {{
    {"course", examine_course, true},
    {"toolkit", examine_toolkit, true},
    {"version", examine_pin, false},
    {"compiler", examine_compiler, true},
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

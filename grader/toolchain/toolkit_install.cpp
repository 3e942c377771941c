#include "toolchain/toolkit_install.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "support/cache.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/process.h"
#include "support/text.h"
#include "toolchain/toolkit_search.h"

namespace grader {
namespace {

constexpr const char* kUsualVersion = "13.0";

fs::path find_conda() {
  for (const fs::path& tool :
       {find_program("micromamba"), carried_programs() / "micromamba", find_program("mamba"),
        fs::path(environment("CONDA_EXE")), find_program("conda")}) {
    if (fs::exists(tool)) return tool;
  }
  throw Error(
      "installing the CUDA Toolkit (11.8 or later; no GPU or driver is needed) and its compiler "
      "takes micromamba or conda, and there is neither. Install one of them, or install NVIDIA's "
      "toolkit and set CUDA_HOME to the folder that holds bin/nvcc.");
}

void install_packages(const std::string& what, const fs::path& folder,
                      const std::vector<std::string>& packages) {
  ProcessSpec spec{.arguments = {find_conda(), "create", "-y", "-p", folder, "--override-channels",
                                 "-c", "conda-forge"},
                   .inherit_streams = true};
  spec.arguments.insert(spec.arguments.end(), packages.begin(), packages.end());
  if (isatty(STDERR_FILENO) == 0) spec.arguments.emplace_back("-q");
  // Under `run`, standard input and output belong to the user's program.
  spec.before_exec = [] {
    return dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
           dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
  };
  fmt::print(stderr, "Installing {} from conda-forge into {}. This happens once.\n", what,
             printable(folder.string()));
  write_file(unfinished_mark(folder), "");
  fs::remove_all(folder);
  const bool installed = run_process(spec).ok();
  if (!installed) fs::remove_all(folder);
  fs::remove(unfinished_mark(folder));
  if (installed) return;
  throw Error(fmt::format("could not install {}; the lines above say why.", what));
}

bool holds(const fs::path& folder, const char* program) {
  return fs::exists(folder / "bin" / program) && !fs::exists(unfinished_mark(folder));
}

// Whoever else is installing has finished when this returns.
Descriptor wait_for_turn() {
  const fs::path parent = own_folder(kOwnToolkit).parent_path();
  std::error_code reported_on_writing;
  fs::create_directories(parent, reported_on_writing);
  return locked(Descriptor(open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)));
}

void install_cuda() {
  const std::string version = pinned_toolkit().empty() ? kUsualVersion : pinned_toolkit();
  fs::path folder = own_folder(kOwnToolkit);
  if (holds(folder, "nvcc")) folder += "-" + version;
  install_packages("CUDA " + version, folder,
                   {"cuda-version=" + version, "cuda-nvcc-impl", "cuda-nvrtc", "libcublas-dev",
                    "libcurand-dev", "cuda-profiler-api"});
}

// Every toolkit from 12.0 takes GCC 12, and none clashes with the headers of so old a C library.
void install_compiler() {
  install_packages(
      "GCC 12", own_folder(kOwnCompiler),
      {"gxx=12", "binutils", kIsArm ? "sysroot_linux-aarch64=2.28" : "sysroot_linux-64=2.28"});
}

bool is_wanted(const Toolkit& toolkit) {
  return pinned_toolkit().empty() || toolkit.version == pinned_toolkit();
}

bool is_ours(const Toolkit& toolkit) {
  return toolkit.root.string().starts_with(fs::weakly_canonical(own_folder(kOwnToolkit)).string());
}

}  // namespace

Toolkit install_toolkit() {
  const Descriptor turn = wait_for_turn();
  const auto any_wanted = [](auto test) {
    return std::ranges::any_of(installed_toolkits(),
                               [&](const Toolkit& it) { return is_wanted(it) && test(it); });
  };
  if (!any_wanted([](const Toolkit&) { return true; })) install_cuda();
  Toolkit toolkit = choose_toolkit(Choice::kRemembered);
  const auto is_done = [&] { return toolkit.works() && is_wanted(toolkit); };
  if (!is_done() && !holds(own_folder(kOwnCompiler), "g++")) {
    install_compiler();
    toolkit = choose_toolkit(Choice::kRemembered);
  }
  if (!is_done() && !any_wanted(is_ours)) {
    install_cuda();
    toolkit = choose_toolkit(Choice::kRemembered);
  }
  if (is_done()) return toolkit;
  throw Error(fmt::format("even the toolkit that was installed does not work. {}.",
                          join(toolkit.passed_over, ". ")));
}

Toolkit complete_toolkit() {
  if (environment("GRADER_INSTALLS") == "no") return choose_toolkit(Choice::kRemembered);
  if (installed_toolkits().empty()) return install_toolkit();
  Toolkit toolkit = choose_toolkit(Choice::kRemembered);
  if (toolkit.works() && is_wanted(toolkit)) return toolkit;
  const std::string today = std::to_string(std::time(nullptr) / (24 * 3600));
  const CacheEntry failure(content_hash({today, pinned_toolkit(), toolkit.identity}),
                           "not-installed");
  if (failure.read()) return toolkit;
  try {
    return install_toolkit();
  } catch (const Error& error) {
    fmt::print(stderr, "grader: note: {}\n", printable(error.what()));
    failure.write("");
    return choose_toolkit(Choice::kRemembered);
  }
}

}  // namespace grader

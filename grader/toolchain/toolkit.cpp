#include "toolchain/toolkit.h"

#include <fmt/format.h>
#include <gnu/libc-version.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "report/serialization.h"
#include "support/cache.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"
#include "toolchain/compiler.h"
#include "toolchain/diagnostics.h"
#include "toolchain/toolkit_install.h"
#include "toolchain/toolkit_search.h"

namespace grader {
namespace {

// The workers inherit it, and so make the same choice.
constexpr const char* kPinVariable = "CUDA_RELEASE";

std::string stamp(const fs::path& file) {
  std::error_code absent;
  return fmt::format("{} {} {}\n", file.string(), fs::file_size(file, absent),
                     fs::last_write_time(file, absent).time_since_epoch().count());
}

std::string stamp_of_machine(const std::vector<Toolkit>& toolkits) {
  std::string stamps = gnu_get_libc_version() + stamp("/usr/include/math.h");
  for (const Toolkit& toolkit : toolkits) {
    stamps += stamp(toolkit.nvcc);
    for (const fs::path& compiler : compilers_for(toolkit)) stamps += stamp(compiler);
  }
  return stamps;
}

std::string reason_in(const std::string& log) {
  if (mentions(log, "exception specification is incompatible"))
    return fmt::format("its maths functions clash with those of glibc {}", gnu_get_libc_version());
  if (mentions(log, "unsupported GNU version") || mentions(log, "unsupported clang version"))
    return "the compiler is too new for it";
  if (mentions(log, "c++20")) return "the compiler does not know C++20";
  const std::vector<std::string> lines = split_lines(std::string(trim(log)));
  const auto error = std::ranges::find_if(lines, [](auto& it) { return mentions(it, "error"); });
  return lines.empty() ? "it fails without a message" : error != lines.end() ? *error : lines[0];
}

fs::path choose_test_compiler(const Toolkit& toolkit) {
  // Those on PATH come first: the grader's C++ library is at least as new as theirs.
  std::vector<fs::path> compilers = installed_compilers();
  if (!toolkit.host_compiler.empty()) compilers.push_back(toolkit.host_compiler);
  const ScratchFolder folder;
  for (const fs::path& compiler : compilers) {
    if (run_process({.arguments = {compiler, "-std=c++20", "-shared", "-fPIC", "-x", "c++", "-"},
                     .directory = folder.path(),
                     .input = "#include <concepts>\n#include <cstring>\nstd::integral auto n = 1;"})
            .ok())
      return compiler;
  }
  return {};
}

// Returns the chosen one's index, having set its compilers.
size_t try_in_turn(std::vector<Toolkit>& toolkits) {
  std::vector<std::string> reasons;
  const auto works = [&](Toolkit& toolkit) {
    const std::string name = fmt::format("CUDA {} in {}", toolkit.version, toolkit.root.string());
    const std::vector<fs::path> compilers = compilers_for(toolkit);
    if (compilers.empty()) reasons.push_back(name + ": there is no C++ compiler");
    for (const fs::path& compiler : compilers) {
      toolkit.host_compiler = compiler;
      const CompilerOutput trial = compile_trial_program(toolkit);
      if (trial.ok()) return true;
      if (trial.status == BuildStatus::kOverLimit)
        throw Error(
            fmt::format("even an empty kernel is too much for this machine. {}", trim(trial.log)));
      reasons.push_back(
          fmt::format("{}, with {}: {}", name, compiler.string(), reason_in(trial.log)));
    }
    toolkit.host_compiler.clear();
    return false;
  };
  size_t index = 0;
  while (index < toolkits.size() && !works(toolkits[index])) ++index;
  if (index == toolkits.size()) index = 0;
  toolkits[index].passed_over = reasons;
  toolkits[index].test_compiler = choose_test_compiler(toolkits[index]);
  return index;
}

Toolkit recall_choice(const std::vector<Toolkit>& toolkits, const std::string& kept) {
  size_t index = 0;
  Toolkit found;
  deserialize(kept, index, found.host_compiler, found.test_compiler, found.passed_over);
  Toolkit toolkit = toolkits.at(index);
  toolkit.host_compiler = found.host_compiler;
  toolkit.test_compiler = found.test_compiler;
  toolkit.passed_over = found.passed_over;
  return toolkit;
}

Toolkit make_choice(std::vector<Toolkit>& toolkits, const CacheEntry& entry) {
  const size_t index = try_in_turn(toolkits);
  const Toolkit& toolkit = toolkits.at(index);
  if (!toolkit.works()) return toolkit;
  try {
    entry.write(
        serialize(index, toolkit.host_compiler, toolkit.test_compiler, toolkit.passed_over));
  } catch (const Error&) {
    // On a full disk, the choice is only made again next time.
  }
  return toolkit;
}

}  // namespace

std::vector<fs::path> Toolkit::host_compiler_folders() const {
  if (host_compiler.empty()) return {};
  std::vector<fs::path> folders;
  for (const fs::path& program : std::set{host_compiler, fs::weakly_canonical(host_compiler)}) {
    const fs::path prefix = program.parent_path().parent_path();
    if (prefix == "/usr" || prefix == "/") continue;
    for (const char* name : {"bin", "include", "lib", "lib64", "libexec", "x86_64-conda-linux-gnu",
                             "aarch64-conda-linux-gnu"})
      folders.push_back(prefix / name);
  }
  return folders;
}

std::string Toolkit::fault() const {
  return fmt::format(
      "{} `grader install-toolkit` installs a compiler that suits, with a C library of its own, "
      "and needs no root.",
      host_compiler.empty()
          ? "nvcc cannot compile an empty kernel. " + join(passed_over, ". ") + "."
          : "the exercises' tests need a compiler that knows C++20.");
}

void pin_toolkit(const std::string& version) {
  if (!version.empty()) setenv(kPinVariable, version.c_str(), 1);
}

std::string pinned_toolkit() { return environment(kPinVariable); }

Toolkit choose_toolkit(Choice choice) {
  std::vector<Toolkit> toolkits = installed_toolkits();
  if (toolkits.empty()) {
    throw Error(
        "found no CUDA Toolkit of version 11.8 or later (12.0 for host code; no GPU or driver is "
        "needed). Run `grader install-toolkit`, or set CUDA_HOME to the folder that holds "
        "bin/nvcc.");
  }
  std::stable_partition(toolkits.begin(), toolkits.end(),
                        [](auto& it) { return it.version == pinned_toolkit(); });

  const CacheEntry entry(content_hash({grader_version(), stamp_of_machine(toolkits)}), "choice");
  const std::optional<std::string> kept =
      choice == Choice::kRemembered ? entry.read() : std::nullopt;
  Toolkit toolkit = kept ? recall_choice(toolkits, *kept) : make_choice(toolkits, entry);
  toolkit.identity = content_hash({toolkit.version, stamp(toolkit.nvcc), stamp(toolkit.nvrtc),
                                   stamp(toolkit.host_compiler), gnu_get_libc_version()});
  return toolkit;
}

const Toolkit& cuda_toolkit() {
  static const Toolkit chosen =
      is_release() ? complete_toolkit() : choose_toolkit(Choice::kRemembered);
  return chosen;
}

}  // namespace grader

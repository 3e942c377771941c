#include "toolchain/toolkit.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "support/cache.h"
#include "support/error.h"
#include "support/installation.h"

namespace grader {
namespace {

constexpr int kOldestVersion = 11080;  // The first that knows sm_90.

#ifdef __aarch64__
const fs::path kTarget = "targets/sbsa-linux";
const fs::path kSystemLibraries = "/usr/lib/aarch64-linux-gnu";
#else
const fs::path kTarget = "targets/x86_64-linux";
const fs::path kSystemLibraries = "/usr/lib/x86_64-linux-gnu";
#endif

// Newest version first.
std::vector<fs::path> entries_starting(const fs::path& folder, std::string_view prefix) {
  std::vector<fs::path> found;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().filename().string().starts_with(prefix)) found.push_back(entry);
  }
  std::sort(found.rbegin(), found.rend());
  return found;
}

fs::path first_holding(const std::vector<fs::path>& folders, std::string_view prefix) {
  for (const fs::path& folder : folders) {
    if (!entries_starting(folder, prefix).empty()) return folder;
  }
  return {};
}

std::vector<fs::path> candidate_compilers() {
  std::vector<fs::path> compilers;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (!environment(variable).empty()) compilers.emplace_back(environment(variable) + "/bin/nvcc");
  }
  compilers.push_back(find_program("nvcc"));
  for (const fs::path& root :
       {data_root() / ".cuda", fs::path("/usr/local/cuda"), fs::path("/opt/cuda")}) {
    compilers.push_back(root / "bin/nvcc");
  }
  for (const fs::path& root : entries_starting("/usr/local", "cuda-")) {
    compilers.push_back(root / "bin/nvcc");
  }
  return compilers;
}

int runtime_version(const fs::path& include) {
  constexpr std::string_view kDefinition = "#define CUDART_VERSION";
  const std::string header = read_file(include / "cuda_runtime_api.h");
  const size_t at = header.find(kDefinition);
  return at == std::string::npos ? 0 : std::stoi(header.substr(at + kDefinition.size(), 16));
}

std::string stamp(const fs::path& file) {
  std::error_code absent;
  return fmt::format("{} {} {}", file.string(), fs::file_size(file, absent),
                     fs::last_write_time(file, absent).time_since_epoch().count());
}

std::optional<Toolkit> examine(const fs::path& nvcc) {
  std::error_code absent;
  Toolkit toolkit;
  toolkit.nvcc = fs::canonical(nvcc, absent);
  if (absent) return std::nullopt;
  const fs::path root = toolkit.root = toolkit.nvcc.parent_path().parent_path();
  toolkit.ptxas = root / "bin/ptxas";
  toolkit.include =
      first_holding({root / kTarget / "include", root / "include"}, "cuda_runtime_api.h");
  if (toolkit.include.empty() || !fs::exists(toolkit.ptxas)) return std::nullopt;

  const int version = toolkit.version_number = runtime_version(toolkit.include);
  if (version < kOldestVersion) return std::nullopt;
  toolkit.version = fmt::format("{}.{}", version / 1000, version % 1000 / 10);
  std::vector<fs::path> folders = {root / kTarget / "lib", root / "lib64", root / "lib"};
  if (root == "/usr") folders = {kSystemLibraries};
  toolkit.libraries = first_holding(folders, "libcudart");
  const auto nvrtc = entries_starting(first_holding(folders, "libnvrtc.so"), "libnvrtc.so");
  if (!nvrtc.empty()) toolkit.nvrtc = nvrtc.front();
  toolkit.identity =
      content_hash({toolkit.version, stamp(toolkit.nvcc), stamp(toolkit.nvrtc),
                    stamp(fs::canonical(find_program("gcc"), absent)), environment("NVCC_CCBIN")});
  return toolkit;
}

}  // namespace

const Toolkit& cuda_toolkit() {
  static const Toolkit found = [] {
    for (const fs::path& nvcc : candidate_compilers()) {
      if (std::optional<Toolkit> toolkit = examine(nvcc)) return *toolkit;
    }
    const bool in_checkout = fs::exists(data_root() / "tools/start");
    throw Error(fmt::format(
        "found no CUDA Toolkit of version 11.8 or later (12.0 for host code; no GPU or driver is "
        "needed). Install one "
        "with {}, or set CUDA_HOME to the folder that holds bin/nvcc.",
        in_checkout ? "tools/start"
                    : "`micromamba create -p DIR -c conda-forge cuda-nvcc-impl cuda-nvrtc "
                      "libcublas-dev libcurand-dev` and CUDA_HOME=DIR"));
  }();
  return found;
}

}  // namespace grader

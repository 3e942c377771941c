// The CUDA Toolkit in use, with the compilers that go with it.
#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace grader {

// So that a file cannot show the checks one program, and the counters another.
constexpr const char* kHideBuild = "-U__CUDACC_DEBUG__";

// Fixed, so that counts do not depend on the machine.
constexpr int kSimulatedArchitecture = 90;

#ifdef __aarch64__
constexpr bool kIsArm = true;
#else
constexpr bool kIsArm = false;
#endif

struct Toolkit {
  fs::path root;
  fs::path nvcc;
  fs::path ptxas;
  fs::path include;        // Holds cuda_runtime.h.
  fs::path libraries;      // Holds libcudart.
  fs::path nvrtc;          // Empty when the toolkit lacks it.
  std::string version;     // "13.0"
  int version_number = 0;  // 13000

  fs::path host_compiler;  // nvcc's. Empty when it works with none, and only NVRTC is of use.
  fs::path test_compiler;  // For the exercises' tests. Empty when none knows C++20.
  std::vector<std::string> passed_over;  // Why each that was tried before did not work.
  std::string identity;                  // For cache keys: changes whenever the compilers do.

  [[nodiscard]] bool works() const { return !host_compiler.empty() && !test_compiler.empty(); }
  // Where a host compiler that is not the system's keeps its programs, headers and libraries.
  [[nodiscard]] std::vector<fs::path> host_compiler_folders() const;
  // What went wrong, and how to mend it.
  [[nodiscard]] std::string fault() const;
};

// Makes that version the first choice. Call it before any thread starts, and before cuda_toolkit().
void pin_toolkit(const std::string& version);
// The same, or else CUDA_RELEASE. Empty when any version will do.
std::string pinned_toolkit();

// The first toolkit that compiles a program with one of this machine's compilers, or else the first
// of all. The choice is kept until any of them changes. Throws Error when there is none.
enum class Choice { kRemembered, kAfresh };
Toolkit choose_toolkit(Choice choice);

// Chosen once. A release first installs what is missing.
const Toolkit& cuda_toolkit();

}  // namespace grader

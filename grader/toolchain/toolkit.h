// Finds the CUDA Toolkit.
#pragma once

#include <string>

#include "support/files.h"

namespace grader {

// So that a file cannot show the checks one program, and the counters another.
constexpr const char* kHideBuild = "-U__CUDACC_DEBUG__";

// Fixed, so that counts do not depend on the machine.
constexpr const char* kVirtualArchitecture = "compute_90";
constexpr const char* kArchitecture = "sm_90";

struct Toolkit {
  fs::path root;
  fs::path nvcc;
  fs::path ptxas;
  fs::path include;        // Holds cuda_runtime.h.
  fs::path libraries;      // Holds libcudart.
  fs::path nvrtc;          // Empty when the toolkit lacks it.
  std::string version;     // "13.0"
  int version_number = 0;  // 13000
  std::string identity;    // For cache keys: changes whenever the compilers do.
};

// Looks in CUDA_HOME, on PATH, in the checkout's .cuda and in the usual places. Throws an Error
// that says what to install.
const Toolkit& cuda_toolkit();

}  // namespace grader

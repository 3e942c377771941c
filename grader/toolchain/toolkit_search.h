// Lists the toolkits and C++ compilers on this machine, best first, without running any.
#pragma once

#include "toolchain/toolkit.h"

namespace grader {

// Where the grader installs NAME: .NAME in a checkout, or else among the user's data.
fs::path own_folder(const std::string& name);
constexpr const char* kOwnToolkit = "cuda";  // Further versions are "cuda-12.8".
constexpr const char* kOwnCompiler = "cuda-host-compiler";
// While this file exists, the folder is being installed or was left half done, and is not used.
inline fs::path unfinished_mark(const fs::path& folder) { return folder.string() + ".unfinished"; }

// From CUDA_HOME, CUDA_PATH, PATH, our own folders and the usual places. Their compilers are unset.
std::vector<Toolkit> installed_toolkits();

// Those on PATH, then our own.
std::vector<fs::path> installed_compilers();
// The same, after NVCC_CCBIN and any that was installed together with the toolkit.
std::vector<fs::path> compilers_for(const Toolkit& toolkit);

}  // namespace grader

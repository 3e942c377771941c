// The library that programs link in place of cudart and cuBLAS. It is compiled on first use,
// because the layout of CUDA's structures depends on the toolkit.
#pragma once

#include "toolchain/compiler.h"

namespace grader {

constexpr const char* kRuntimeLibraryName = "libgrader_cuda.so";

// Throws Error.
CompilerOutput build_runtime_library();

}  // namespace grader

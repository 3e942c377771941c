// Finds kernels in PTX by their C++ names, and recovers their parameter types.
//
// A mangled entry tells both. An extern "C" kernel hides its types, and a template has no entry
// until it is used, so for those a probe is appended to the file: an empty kernel template,
// instantiated on the kernel's address and type.
#pragma once

#include <string>
#include <vector>

#include "toolchain/ptx_compiler.h"

namespace grader {

// Diagnostics place the probe for kernels[i] at line i + 1 of this file.
constexpr const char* kProbeFile = "grader-include/probes.cu";

bool needs_probe(const std::string& text, const std::string& kernel);

// An empty name gets no probe.
std::string probes_for(const std::vector<std::string>& kernels);

// "sum<256>" for each kernel that the file defines.
std::vector<std::string> kernels_defined(const std::string& ptx);

// One result for each name, in order, followed by any further overloads.
std::vector<CompiledKernel> find_kernels(const std::string& ptx,
                                         const std::vector<std::string>& kernels);

}  // namespace grader

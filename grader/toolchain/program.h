// Builds a CUDA program, host code and all, with nvcc: confined, and cached by content.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "toolchain/ptx_compiler.h"

namespace grader {

struct ProgramSources {
  std::vector<std::filesystem::path> files;  // .cu, .cpp, .cc or .c
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> options;  // For nvcc: "-DN=4", "-O2".
  Build build = Build::kOptimised;
  bool linked_device_code = false;  // As nvcc's -rdc. Turned on when the sources need it.
};

struct Program {
  BuildStatus status = BuildStatus::kCompiled;
  std::string diagnostics;
  Runtime runtime = Runtime::kSimulated;
  std::filesystem::path executable, runtime_library;  // In the cache.
  std::vector<DeviceCode> modules;             // In the order that the program registers them.
  std::map<std::string, std::string> sources;  // The text of each of the user's files, by name.
};

// Safe to call from many threads. Throws Error for a fault that is not the program's.
Program build_program(const ProgramSources& sources, Machine machine = {});

}  // namespace grader

// Links objects into a cached program, in which a missing CUDA call is a message and no error.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "toolchain/object_file.h"

namespace grader {

struct LinkOptions {
  Runtime runtime = Runtime::kSimulated;
  std::vector<std::string> nvcc_options;
  // Given a symbol that nothing defines, another to use in its place, or nothing.
  std::function<std::string(const std::string&)> substitute;
  // The diagnostic for a symbol, demangled, that made the link fail.
  std::function<std::string(const std::string&)> explain_undefined;
};

// The first object that did not compile gives the program its status.
Program link_program(std::vector<ObjectFile> objects, const LinkOptions& options);

}  // namespace grader

// The grader that goes with a copy of the course, so that nobody has to install one.
#pragma once

#include <vector>

#include "support/files.h"

namespace grader {

struct Carrying {
  std::vector<fs::path> releases;  // Archives, for other processors than ours or in its place.
  bool only_source = false;
  std::string service;  // "Colab", if that is where it is going.
};

// Adds tools/start, with a release for each processor, less its course. From a checkout, whose own
// release is built for this, it also adds the source, for any other processor. Returns false,
// having added nothing, where there is neither. Throws Error.
bool add_grader(const Carrying& carrying, const fs::path& folder);

}  // namespace grader

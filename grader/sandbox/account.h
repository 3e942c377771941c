// Another user, for a grader that runs as root to run students' code as.
#pragma once

#include <string>

#include "support/files.h"

namespace grader {

struct Account {
  unsigned user = 0, group = 0;

  // Throws Error when there is no such user.
  static Account named(const std::string& name);

  // Changes the calling thread alone. Makes system calls only.
  [[nodiscard]] bool become() const;
  // With all that it holds.
  void give(const fs::path& folder) const;
};

}  // namespace grader

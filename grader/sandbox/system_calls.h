// Which system calls a confined process may make, enforced by seccomp. Any other fails with EPERM,
// or with ENOSYS if it is a recent one.
#pragma once

#include <linux/filter.h>

#include <vector>

#include "sandbox/sandbox.h"

namespace grader {

class SystemCallFilter {
 public:
  static bool available();

  explicit SystemCallFilter(const Confinement& confinement);

  // Binds the calling process for good. Makes system calls only.
  bool enforce() const;
  // For another program to bind the process that has this id.
  std::vector<sock_filter> program_for(uint32_t id) const;

 private:
  std::vector<sock_filter> program_;
};

}  // namespace grader

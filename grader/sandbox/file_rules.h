// Which files a confined process may touch, enforced by Landlock.
#pragma once

#include <cstdint>

#include "support/descriptor.h"
#include "support/files.h"

namespace grader {

class FileRules {
 public:
  // Of Landlock's interface, or minus the errno that says why there is none.
  static long kernel_version();
  static bool available() { return kernel_version() >= 1; }

  // Version 1 cannot move a file between folders, and only 3 polices truncation. What later ones
  // add (TCP, devices' ioctl, signals and abstract sockets) is left to seccomp on every kernel.
  explicit FileRules(long version = kernel_version());

  // A path that does not exist, or that Landlock will not take, gains no right.
  void allow_reading(const fs::path& path);
  void allow_writing(const fs::path& path);

  // Lets the calling process write under /proc/self/task. Makes system calls only.
  void allow_naming_own_threads() const;

  // Binds the calling thread for good. Makes system calls only.
  bool enforce() const;

 private:
  void allow(const fs::path& path, uint64_t rights);

  uint64_t handled_;
  Descriptor ruleset_;
};

}  // namespace grader

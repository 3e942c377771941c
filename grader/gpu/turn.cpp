#include "gpu/turn.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "support/cache.h"

namespace grader::gpu {
namespace {

// Where the file system has no locks, work goes ahead without them.
Descriptor lock(const char* name, int operation) {
  Descriptor file(open((cache_root() / name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  while (file && flock(file.get(), operation) != 0 && errno == EINTR) continue;
  return file;
}

}  // namespace

Turn::Turn(Kind kind) {
  // Holding the gate while waiting stops a stream of sharers from starving a timing.
  const Descriptor gate = lock("gate", LOCK_EX);
  lock_ = lock("turn", kind == kAlone ? LOCK_EX : LOCK_SH);
}

}  // namespace grader::gpu

#include "gpu/turn.h"

#include <fcntl.h>

#include "support/cache.h"

namespace grader::gpu {
namespace {

Descriptor lock(const char* name, Lock kind) {
  const fs::path path = cache_root() / name;
  return locked(Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)), kind);
}

}  // namespace

Turn::Turn(Kind kind) {
  // Holding the gate while waiting stops a stream of sharers from starving a timing.
  const Descriptor gate = lock("gate", Lock::kExclusive);
  lock_ = lock("turn", kind == kAlone ? Lock::kExclusive : Lock::kShared);
}

}  // namespace grader::gpu

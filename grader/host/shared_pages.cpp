#include "host/shared_pages.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "support/error.h"

namespace grader::host {

uint64_t page_bytes() { return sysconf(_SC_PAGESIZE); }

SharedPages::SharedPages(uint64_t bytes)
    : file_(memfd_create("cuda-memory", MFD_CLOEXEC | MFD_ALLOW_SEALING)),
      size_((std::max<uint64_t>(bytes, 1) + page_bytes() - 1) / page_bytes() * page_bytes()) {
  void* mapped = MAP_FAILED;
  if (file_ && ftruncate(file_.get(), static_cast<off_t>(size_)) == 0 &&
      fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0) {
    mapped = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  }
  if (mapped == MAP_FAILED) {
    throw Error(fmt::format("cannot share {} bytes with the program: {}", bytes, strerror(errno)));
  }
  data_ = static_cast<std::byte*>(mapped);
}

SharedPages::~SharedPages() { munmap(data_, size_); }

void SharedPages::for_each_touched(const std::function<void(uint64_t, uint64_t)>& visit) const {
  for (off_t end = 0; static_cast<uint64_t>(end) < size_;) {
    const off_t begin = lseek(file_.get(), end, SEEK_DATA);
    if (begin < 0 && errno == ENXIO) return;
    end = begin < 0 ? -1 : lseek(file_.get(), begin, SEEK_HOLE);
    if (end <= begin) return visit(0, size_);  // The system cannot tell.
    visit(begin, end);
  }
}

}  // namespace grader::host

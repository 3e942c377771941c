#include <cuda_runtime_api.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdlib>
#include <cstring>
#include <ctime>

#include "runtime/driver/call_frame.h"

namespace {

double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// Ordinary pageable memory that ends at an unreadable page, so that an overrun faults at its line.
void* fenced_copy(const char* bytes, size_t size) {
  constexpr size_t kFence = 1 << 16;
  constexpr size_t kAlignment = 16;
  const size_t room = (size + kFence - 1) / kFence * kFence;
  auto* start = static_cast<char*>(
      mmap(nullptr, room + 2 * kFence, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(start + kFence, room, PROT_READ | PROT_WRITE);
  return std::memcpy(start + kFence + (room - size) / kAlignment * kAlignment, bytes, size);
}

}  // namespace

// The one argument is the descriptor of the shared file.
int main(int /*argc*/, char** argv) {
  using grader::runtime::CallFrame;
  const int file = std::atoi(argv[1]);
  struct stat status {};
  fstat(file, &status);
  auto* shared = static_cast<char*>(
      mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  auto& frame = *reinterpret_cast<CallFrame*>(shared);
  frame.started = 1;

  void* arguments[grader::runtime::kMaxArguments] = {};
  for (uint64_t i = 0; i < frame.count; ++i) {
    arguments[i] = fenced_copy(shared + frame.offsets[i], frame.sizes[i]);
  }
  cudaFree(nullptr);  // Starts a real driver before the clock.
  const double start = now();
  grader::runtime::call_student(frame.function, arguments);
  frame.seconds = now() - start;
  for (uint64_t i = 0; i < frame.count; ++i) {
    std::memcpy(shared + frame.offsets[i], arguments[i], frame.sizes[i]);
  }
  frame.returned = 1;
}

#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <numeric>
#include <vector>

#include "runtime/driver/call_frame.h"

// Only the simulator's library has it.
extern "C" __attribute__((weak)) void grader_note_array(void* array, size_t bytes);

namespace {

constexpr double kEnoughSeconds = 1;

double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// Ordinary pageable memory that ends at an unreadable page, so that an overrun faults at its line.
void* fenced_array(size_t size) {
  constexpr size_t kFence = 1 << 16;
  constexpr size_t kAlignment = 16;
  const size_t room = (size + kFence - 1) / kFence * kFence;
  auto* start = static_cast<char*>(
      mmap(nullptr, room + 2 * kFence, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(start + kFence, room, PROT_READ | PROT_WRITE);
  char* const array = start + kFence + (room - size) / kAlignment * kAlignment;
  if (grader_note_array != nullptr) grader_note_array(array, size);
  return array;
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
  for (uint64_t i = 0; i < frame.count; ++i) arguments[i] = fenced_array(frame.sizes[i]);
  std::vector<double> times;
  for (uint64_t call = 0; call <= frame.further_calls; ++call) {
    for (uint64_t i = 0; i < frame.count; ++i) {
      std::memcpy(arguments[i], shared + frame.offsets[i], frame.sizes[i]);
    }
    const double start = now();
    grader::runtime::call_student(frame.function, arguments);
    if (call > 0) times.push_back(now() - start);
    if (std::accumulate(times.begin(), times.end(), 0.0) > kEnoughSeconds) break;
  }
  std::sort(times.begin(), times.end());
  if (!times.empty()) frame.seconds = times[times.size() / 2];
  for (uint64_t i = 0; i < frame.count; ++i) {
    std::memcpy(shared + frame.offsets[i], arguments[i], frame.sizes[i]);
  }
  frame.returned = 1;
}

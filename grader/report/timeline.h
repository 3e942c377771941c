// When each piece of a program's work would run on a card, in microseconds from the program's
// start.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace grader {

enum class Engine : uint8_t { kHost, kUpload, kCompute, kDownload };
constexpr size_t kEngines = 4;

// On the host, a span is a call's wait for the device.
struct Span {
  Engine engine = Engine::kCompute;
  std::string name;
  uint32_t stream = 0;  // 0 for the default one, then in order of first use.
  double start = 0, end = 0;
};

struct ProgramTimeline {
  std::string card;
  std::vector<Span> spans;  // The first ones, in order of issue.
  uint64_t omitted = 0;
  double microseconds = 0;  // Until the last call has returned, and the device is idle.
  double kernel_microseconds = 0, copy_microseconds = 0;  // Each summed, overlapped or not.
  double busy_microseconds = 0;                           // For which the device is doing anything.
};

}  // namespace grader

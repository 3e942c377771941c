// Times work on the GPU with events: warmed up, repeated, and summed up by its median.
#pragma once

#include <functional>
#include <vector>

#include "gpu/driver.h"

namespace grader::gpu {

constexpr double kKernelSeconds = 10;  // A kernel that runs longer is over the limit.

struct Timing {
  double seconds = 0;  // The median.
  double spread = 0;   // The middle half's range, as a share of the median.
  int repeats = 0;
};

Timing summarise(std::vector<double> seconds);

// Adds up stretches of the GPU's time. Starting a running watch, or stopping a stopped one, does
// nothing.
class Stopwatch {
 public:
  Stopwatch() = default;
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch();

  void start();
  void stop();
  // Once the GPU has finished.
  [[nodiscard]] double seconds() const;

 private:
  void record();

  std::vector<Handle> events_;  // Starts and stops, alternately.
};

// `enqueue` queues one repeat without waiting for it, and starts the watch where its work begins.
// Throws Error if a repeat fails or takes longer than `limit_seconds`.
Timing time_repeats(const std::function<void(Stopwatch&)>& enqueue,
                    double limit_seconds = kKernelSeconds);

}  // namespace grader::gpu

#include "gpu/timing.h"

#include <algorithm>
#include <cmath>

#include "gpu/turn.h"

namespace grader::gpu {
namespace {

constexpr double kSecondsToFill = 0.1;
constexpr int kFewestRepeats = 5;
constexpr int kMostRepeats = 25;

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const double below = std::floor(place);
  return std::lerp(sorted[static_cast<size_t>(below)],
                   sorted[static_cast<size_t>(std::ceil(place))], place - below);
}

// The repeats are queued back to back, so that the host's time to launch one is hidden behind the
// one before.
std::vector<double> run(const std::function<void(Stopwatch&)>& enqueue, int repeats,
                        double limit_seconds) {
  std::vector<Stopwatch> watches(repeats);
  for (Stopwatch& watch : watches) {
    enqueue(watch);
    watch.stop();
  }
  driver().check(wait_for_gpu(limit_seconds * repeats), "finish a timed repeat");
  std::vector<double> seconds;
  for (const Stopwatch& watch : watches) seconds.push_back(watch.seconds());
  return seconds;
}

}  // namespace

Timing summarise(std::vector<double> seconds) {
  if (seconds.empty()) return {};
  std::sort(seconds.begin(), seconds.end());
  const double median = quantile(seconds, 0.5);
  const double range = quantile(seconds, 0.75) - quantile(seconds, 0.25);
  return {median, median > 0 ? range / median : 0, static_cast<int>(seconds.size())};
}

Stopwatch::~Stopwatch() {
  for (Handle event : events_) driver().destroy_event(event);
}

void Stopwatch::start() {
  if (events_.size() % 2 == 0) record();
}

void Stopwatch::stop() {
  if (events_.size() % 2 == 1) record();
}

void Stopwatch::record() {
  Handle event = nullptr;
  driver().check(driver().create_event(&event, 0), "make an event");
  events_.push_back(event);
  driver().check(driver().record_event(event, nullptr), "record an event");
}

double Stopwatch::seconds() const {
  double total = 0;
  for (size_t i = 0; i + 1 < events_.size(); i += 2) {
    float milliseconds = 0;
    driver().check(driver().elapsed_milliseconds(&milliseconds, events_[i], events_[i + 1]),
                   "read a timer");
    total += milliseconds / 1e3;
  }
  return total;
}

Timing time_repeats(const std::function<void(Stopwatch&)>& enqueue, double limit_seconds) {
  const Turn turn(Turn::kAlone);
  const double warm = run(enqueue, 2, limit_seconds).back();
  const double fitting = kSecondsToFill / std::max(warm, 1e-6);
  const int repeats = std::clamp(static_cast<int>(fitting), kFewestRepeats, kMostRepeats);
  return summarise(run(enqueue, repeats, limit_seconds));
}

}  // namespace grader::gpu

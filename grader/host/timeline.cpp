#include "host/timeline.h"

#include <algorithm>
#include <cmath>

namespace grader::host {
namespace {

constexpr size_t kMostSpans = 2000;
constexpr size_t kMostSideBySide = 128;  // As many kernels as a card runs at once.
constexpr double kLongestProgram = 1e12;

double host_microseconds(runtime::Op op, const estimate::Card& card) {
  using enum runtime::Op;
  switch (op) {
    case kLaunch:
    case kMultiplyAdd:
    case kVectorCall:
      return card.host_microseconds.launch;
    case kCopy:
    case kFill:
    case kPrefetch:
    case kRecordEvent:
      return card.host_microseconds.record;
    case kKernel:
    case kSymbol:
    case kDescribe:
    case kFault:
      return 0;
    default:
      return card.host_microseconds.call;
  }
}

// The first time from `ready` on at which the engine has room for the job until it ends.
template <class Bookings>
double first_room(const Bookings& bookings, double ready, double length, double share) {
  std::vector<std::pair<double, double>> changes;  // Of the engine's load.
  for (auto it = bookings.rbegin(); it != bookings.rend() && it->first > ready; ++it) {
    if (changes.size() == 2 * kMostSideBySide) {
      ready = it->first;
      break;
    }
    changes.insert(changes.end(),
                   {{it->second.start, it->second.share}, {it->first, -it->second.share}});
  }
  std::ranges::sort(changes);
  double start = ready, load = 0;
  for (const auto& [time, change] : changes) {
    if (load + share > 1 + 1e-6) start = std::max(start, time);
    if (time >= start + length) break;
    load += change;
  }
  return start;
}

}  // namespace

void Timeline::begin_call(const Call& call) {
  // Whole nanoseconds went to the program and came back, and the rounding is no work of its own.
  const double time =
      std::min(static_cast<double>(call.request.nanoseconds) / 1000, kLongestProgram);
  if (clock_ != Clock::kCardAlone && time > now_ + 0.001) now_ = time;
  call_ = call.name();
  continues_call_ = call.request.continues_call != 0;
  if (!continues_call_) spend(host_microseconds(call.request.op, card_));
}

void Timeline::spend(double microseconds) { now_ += is_real() ? 0 : microseconds; }

double Timeline::run(const Job& job, const std::string& name, uint64_t stream, double ready) {
  if (is_real()) return now_;
  const auto& overhead = card_.device_microseconds;
  const bool computes = job.engine == Engine::kCompute;
  const double length = job.microseconds + (!computes         ? overhead.copy
                                            : continues_call_ ? overhead.graph_node
                                                              : overhead.kernel);
  const Engine engine = !computes && card_.copy.engines < 2 ? Engine::kUpload : job.engine;
  Bookings& bookings = bookings_.at(static_cast<size_t>(engine));
  bookings.erase(bookings.begin(), bookings.upper_bound(now_));
  const double start = first_room(bookings, std::max(ready, now_), length, job.share),
               end = start + length;
  bookings.emplace(end, Booking{start, job.share});
  all_done_ = std::max(all_done_, end);

  retire_until(now_);
  busy_[start] = std::max(busy_[start], end);
  (computes ? report_.kernel_microseconds : report_.copy_microseconds) += length;
  note({job.engine, name, stream_numbers_.emplace(stream, stream_numbers_.size()).first->second,
        start, end});
  if (job.holds_host) wait_until(end);
  return end;
}

void Timeline::wait_until(double time) {
  if (time <= now_) return;
  note({Engine::kHost, call_, 0, now_, time});
  now_ = time;
  spend(card_.host_microseconds.synchronize);
}

void Timeline::note(Span span) {
  if (report_.spans.size() < kMostSpans) return report_.spans.push_back(std::move(span));
  report_.omitted += span.engine != Engine::kHost ? 1 : 0;
}

// Nothing can start before `time` any more, so what lies before it is counted once and dropped.
void Timeline::retire_until(double time) {
  double counted_to = 0, reach = 0;
  for (; !busy_.empty() && busy_.begin()->first < time; busy_.erase(busy_.begin())) {
    const auto [start, end] = *busy_.begin();
    report_.busy_microseconds += std::max(0.0, std::min(end, time) - std::max(start, counted_to));
    reach = std::max(reach, end);
    counted_to = std::min(reach, time);
  }
  if (reach > time) busy_[time] = std::max(busy_[time], reach);
}

ProgramTimeline Timeline::finish() {
  retire_until(all_done_);
  report_.card = card_.name;
  report_.microseconds = std::max(now_, all_done_);
  return std::move(report_);
}

}  // namespace grader::host

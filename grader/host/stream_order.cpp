#include "host/stream_order.h"

#include <algorithm>

#include "host/connection.h"

namespace grader::host {
namespace {

using runtime::Code;

constexpr uint64_t kDefaultStream = 0, kLegacyStream = 1, kPerThreadStream = 2;
// Bounds on the cost of one call. Older work is taken to have finished.
constexpr size_t kRememberedPerStream = 256;
constexpr size_t kMaxBusyStreams = 256;
constexpr size_t kMaxFreeCopies = 1 << 16;

std::optional<uint64_t> common_byte(const Touch& a, const Touch& b) {
  for (const uint64_t address : {a.begin, b.begin, a.end - 1, b.end - 1}) {
    if (a.surely_has(address) && b.surely_has(address)) return address;
  }
  return std::nullopt;
}

std::optional<StreamRace> race_between(const Operation& earlier, const Operation& later) {
  std::optional<StreamRace> race;
  for (const Touch& first : earlier.touches) {
    for (const Touch& second : later.touches) {
      if ((!first.write && !second.write) || (first.strong && second.strong)) continue;
      const auto address = common_byte(first, second);
      if (address && (!race || race->both_write)) {
        race = {earlier, *address, first.write && second.write && !first.strong && !second.strong};
      }
    }
  }
  return race;
}

}  // namespace

std::vector<uint64_t> starts_of(const std::vector<Touch>& touches) {
  std::vector<uint64_t> starts;
  for (const Touch& touch : touches) starts.push_back(touch.begin);
  return starts;
}

StreamOrder::StreamOrder(Timeline& timeline) : timeline_(timeline) { reset(); }

void StreamOrder::reset() {
  timeline_.wait_for_all();
  unfinished_.clear();
  events_.clear();
  streams_ = {{kDefaultStream, {}}, {kPerThreadStream, {}}};
}

StreamOrder::Stream& StreamOrder::live_stream(uint64_t& handle) {
  if (handle == kLegacyStream) handle = kDefaultStream;
  const auto found = streams_.find(handle);
  if (found == streams_.end() || found->second.destroyed) {
    throw Refusal{Code::kInvalidHandle, {Cause::kDeadStream}};
  }
  return found->second;
}

StreamOrder::Event& StreamOrder::live_event(uint64_t handle) {
  const auto found = events_.find(handle);
  if (found == events_.end()) {
    throw Refusal{Code::kInvalidHandle, {Cause::kDeadEvent}};
  }
  return found->second;
}

uint64_t StreamOrder::create_stream(bool non_blocking) {
  streams_[++next_handle_].blocking = !non_blocking;
  return next_handle_;
}

void StreamOrder::destroy_stream(uint64_t stream) {
  if (stream <= kPerThreadStream) {
    throw Refusal{Code::kInvalidHandle, {Cause::kDefaultStreamDestroyed}};
  }
  live_stream(stream).destroyed = true;
  if (!unfinished_.contains(stream)) streams_.erase(stream);
}

uint64_t StreamOrder::create_event(bool timed) {
  events_[++next_handle_].timed = timed;
  return next_handle_;
}

void StreamOrder::destroy_event(uint64_t event) {
  live_event(event);
  events_.erase(event);
}

void StreamOrder::merge(VectorClock& into, const VectorClock& from) const {
  for (const auto& [stream, number] : from) into[stream] = std::max(into[stream], number);
  std::erase_if(into, [this](const auto& entry) { return !unfinished_.contains(entry.first); });
}

StreamOrder::Stream& StreamOrder::caught_up(uint64_t& handle) {
  Stream& stream = live_stream(handle);
  if (handle == kDefaultStream) {
    for (const auto& [other, state] : streams_) {
      if (other == handle || !state.blocking) continue;
      if (!state.clock.empty()) merge(stream.clock, state.clock);
      stream.ready = std::max(stream.ready, state.ready);
    }
  } else if (stream.blocking) {
    merge(stream.clock, streams_[kDefaultStream].clock);
    stream.ready = std::max(stream.ready, streams_[kDefaultStream].ready);
  }
  return stream;
}

void StreamOrder::record(uint64_t event, uint64_t stream) {
  Event& recorded = live_event(event);
  const Stream& state = caught_up(stream);
  recorded.clock = state.clock;
  recorded.time = std::max(state.ready, timeline_.now());
}

double StreamOrder::microseconds_between(uint64_t start, uint64_t stop) {
  const Event& first = live_event(start);
  const Event& second = live_event(stop);
  if (!first.timed || !second.timed) {
    throw Refusal{Code::kInvalidHandle, {Cause::kUntimedEvent}};
  }
  if (!first.time || !second.time) {
    throw Refusal{Code::kInvalidHandle, {Cause::kUnrecordedEvent}};
  }
  return *second.time - *first.time;
}

bool StreamOrder::is_pending(uint64_t event) {
  const VectorClock& clock = live_event(event).clock;
  return std::ranges::any_of(clock, [this](const auto& entry) {
    const auto queue = unfinished_.find(entry.first);
    return queue != unfinished_.end() && queue->second.front()->number <= entry.second;
  });
}

void StreamOrder::make_stream_wait(uint64_t stream, uint64_t event) {
  Stream& state = caught_up(stream);
  merge(state.clock, live_event(event).clock);
  state.ready = std::max(state.ready, live_event(event).time.value_or(0));
}

void StreamOrder::finish(const VectorClock& clock) {
  for (const auto& [stream, number] : clock) {
    const auto found = unfinished_.find(stream);
    if (found == unfinished_.end()) continue;
    auto& queue = found->second;
    while (!queue.empty() && queue.front()->number <= number) queue.pop_front();
    if (queue.empty()) unfinished_.erase(found);
  }
  std::erase_if(streams_, [this](const auto& entry) {
    return entry.second.destroyed && !unfinished_.contains(entry.first);
  });
}

// Another stream waits for the default one only when it is given something to do.
void StreamOrder::wait_for_stream(uint64_t stream, bool but_for_latest) {
  const Stream& state = stream <= kLegacyStream ? caught_up(stream) : live_stream(stream);
  timeline_.wait_until(state.ready);
  VectorClock clock = state.clock;
  if (but_for_latest) --clock[stream];
  finish(clock);
}

void StreamOrder::settle(uint64_t stream) {
  for (const auto& [other, number] : caught_up(stream).clock) {
    const auto queue = unfinished_.find(other);
    if (queue == unfinished_.end()) continue;
    for (const auto& operation : queue->second) {
      if (operation->number <= number) operation->touches.clear();
    }
  }
}

void StreamOrder::wait_for_event(uint64_t event) {
  timeline_.wait_until(live_event(event).time.value_or(0));
  finish(live_event(event).clock);
}

void StreamOrder::wait_for_device() {
  timeline_.wait_for_all();
  unfinished_.clear();
  finish({});
}

std::optional<StreamRace> StreamOrder::issue(uint64_t stream, Operation operation) {
  if (unfinished_.size() >= kMaxBusyStreams) wait_for_device();
  Stream& state = caught_up(stream);
  if (operation.job)
    state.ready = timeline_.run(*operation.job, operation.name, stream, state.ready);
  VectorClock& clock = state.clock;
  clock[stream] = operation.number = ++issued_;
  std::optional<StreamRace> race;
  for (const auto& [other, queue] : unfinished_) {
    const uint64_t ordered = clock.contains(other) ? clock[other] : 0;
    for (auto earlier = queue.rbegin(); earlier != queue.rend() && (*earlier)->number > ordered;
         ++earlier) {
      (*earlier)->work_beside += operation.kernel_work;
      operation.work_beside += (*earlier)->kernel_work;
      if (race && !race->is_doubtful()) continue;
      const auto another = race_between(**earlier, operation);
      if (another && (!race || !another->is_doubtful())) race = another;
    }
  }

  auto& queue = unfinished_[stream];
  if (queue.size() == kRememberedPerStream) queue.pop_front();
  queue.push_back(std::make_shared<Operation>(std::move(operation)));
  if (queue.back()->free_bytes > 0 && free_copies_.size() < kMaxFreeCopies) {
    free_copies_.push_back(queue.back());
  }
  return race;
}

std::vector<const Operation*> StreamOrder::unfinished() const {
  std::vector<const Operation*> operations;
  for (const auto& entry : unfinished_) {
    for (const auto& operation : entry.second) operations.push_back(operation.get());
  }
  return operations;
}

uint64_t StreamOrder::overlapped_bytes(uint64_t least_work) const {
  uint64_t bytes = 0;
  for (const auto& copy : free_copies_) {
    if (copy->work_beside >= std::max<uint64_t>(least_work, 1)) bytes += copy->free_bytes;
  }
  return bytes;
}

}  // namespace grader::host

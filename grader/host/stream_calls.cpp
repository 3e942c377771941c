// Streams, events and waits.
#include <cmath>

#include "host/calls.h"

namespace grader::host {
namespace {

Answer elapsed_time(Context& context, Site site, uint64_t start, uint64_t stop) {
  StreamOrder& order = context.queue.order();
  const int64_t nanoseconds = std::llround(1000 * order.microseconds_between(start, stop));
  context.ledger.read_event_times = true;
  if (order.is_pending(start) || order.is_pending(stop))
    context.findings.add({.cause = Cause::kEarlyElapsedTime, .severity = Severity::kWarning}, site);
  // It succeeds only when both have happened.
  order.wait_for_event(start);
  order.wait_for_event(stop);
  return {.first = static_cast<uint64_t>(nanoseconds), .code = context.queue.host_has_waited()};
}

}  // namespace

Answer answer_stream_call(Context& context, Call& call) {
  using runtime::Op;
  StreamOrder& order = context.queue.order();
  const uint64_t stream = call.request.stream;
  const auto value = call.take<runtime::Value>();
  switch (call.request.op) {
    case Op::kCreateStream:
      return {order.create_stream(value.first != 0)};
    case Op::kDestroyStream:
      order.destroy_stream(stream);
      return {};
    case Op::kCreateEvent:
      return {order.create_event(value.first != 0)};
    case Op::kDestroyEvent:
      order.destroy_event(value.first);
      return {};
    case Op::kRecordEvent:
      order.record(value.first, stream);
      return {};
    case Op::kStreamWait:
      order.make_stream_wait(stream, value.first);
      return {};
    case Op::kPrefetch:
      context.queue.issue(call, {.name = call.name(),
                                 .job = context.shared_traffic.prefetch(value.first, value.second,
                                                                        value.third != 0)});
      return {};
    case Op::kElapsed:
      return elapsed_time(context, call.site, value.first, value.second);
    case Op::kHostFunction:
      order.settle(stream);
      return {.code = context.queue.host_has_waited()};
    case Op::kWaitForStream:
      order.wait_for_stream(stream);
      break;
    case Op::kWaitForEvent:
      order.wait_for_event(value.first);
      break;
    case Op::kWaitForDevice:
      order.wait_for_device();
      break;
    default:
      reject_message();
  }
  ++context.ledger.counts.synchronizations;
  return {.code = context.queue.host_has_waited()};
}

}  // namespace grader::host

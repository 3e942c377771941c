// Streams and events. Work runs when it is issued; the grader tracks what could have overlapped.
#include <algorithm>
#include <map>

#include "runtime/capture.h"

namespace grader::runtime {
namespace {

constexpr int kGreatestPriority = -5;

struct StreamOptions {
  unsigned flags = cudaStreamDefault;
  int priority = 0;
};
using StreamTable = std::map<cudaStream_t, StreamOptions>;

StreamOptions options_of(cudaStream_t stream) {
  const Lock lock(library_mutex());
  const auto found = lasting<StreamTable>().find(stream);
  return found == lasting<StreamTable>().end() ? StreamOptions{} : found->second;
}

cudaError_t create_stream(const Call& call, cudaStream_t* stream, unsigned flags, int priority) {
  if (flags > cudaStreamNonBlocking) return complain_of_flags(call, flags);
  const Lock lock(library_mutex());
  const cudaError_t status = ask_for(stream, call, Op::kCreateStream, Value{flags});
  if (status == cudaSuccess) {
    lasting<StreamTable>()[*stream] = {flags, std::clamp(priority, kGreatestPriority, 0)};
  }
  return status;
}

cudaError_t ask_about(const Call& call, Op op, cudaEvent_t event) {
  return ask(call, op, Value{address_of(event)}).status;
}

cudaError_t wait_for_stream(const Call& call) {
  if (const cudaError_t status = check_uncaptured_stream(call)) return status;
  if (const cudaError_t status = check_unsafe_call(call)) return status;
  return ask(call, Op::kWaitForStream).status;
}

cudaError_t wait_for_event(const Call& call, cudaEvent_t event) {
  if (const cudaError_t status = check_uncaptured_event(call, event)) return status;
  if (const cudaError_t status = check_unsafe_call(call)) return status;
  return ask_about(call, Op::kWaitForEvent, event);
}

// In a graph, an external event is recorded or waited for at each launch.
Work event_work(Op op, cudaEvent_t event) {
  return {op == Op::kRecordEvent ? cudaGraphNodeTypeEventRecord : cudaGraphNodeTypeWaitEvent,
          [op, event](const Call& call) { return ask_about(call, op, event); }};
}

void run_host_function(const std::function<void()>& function) {
  // On a GPU it has a thread, and so a last error, of its own.
  const cudaError_t last = cudaPeekAtLastError();
  in_host_function = true;
  function();
  in_host_function = false;
  set_last_error(last);
}

cudaError_t complain_of_function(const Call& call) {
  return complain(call, "the function is null");
}

}  // namespace

bool is_blocking(cudaStream_t stream) { return options_of(stream).flags != cudaStreamNonBlocking; }

Work host_work(std::function<void()> function) {
  return {cudaGraphNodeTypeHost, [function = std::move(function)](const Call& call) {
            const cudaError_t status = ask(call, Op::kHostFunction).status;
            if (status == cudaSuccess) run_host_function(function);
            return status;
          }};
}

extern "C" {

cudaError_t cudaDeviceSynchronize() {
  if (const cudaError_t status = check_no_capture({__func__})) return status;
  return ask({__func__}, Op::kWaitForDevice).status;
}

#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
#endif

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return create_stream({__func__}, stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream({__func__}, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream({__func__}, stream, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = kGreatestPriority;
  return sticky_status();
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return give({__func__}, flags, options_of(stream).flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return give({__func__}, priority, options_of(stream).priority);
}

cudaError_t cudaStreamGetDevice(cudaStream_t /*stream*/, int* device) {
  return give({__func__}, device, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const Lock lock(library_mutex());
  lasting<StreamTable>().erase(stream);
  return ask({__func__, stream}, Op::kDestroyStream).status;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return wait_for_stream({__func__, stream});
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_for_stream({__func__, stream}); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  const Call call{__func__, stream};
  if (flags > cudaEventWaitExternal) return complain_of_flags(call, flags);
  if (flags == cudaEventWaitExternal) return submit(call, event_work(Op::kStreamWait, event));
  if (const std::optional<cudaError_t> status = capture_wait(call, event)) return *status;
  return ask_about(call, Op::kStreamWait, event);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (function == nullptr) return complain_of_function({__func__});
  return submit({__func__, stream}, host_work([function, data] { function(data); }));
}

// Unlike a host function, a callback also runs after a kernel has failed.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  const Call call{__func__, stream};
  if (callback == nullptr) return complain_of_function(call);
  if (flags != 0) return complain_of_flags(call, flags);
  if (const cudaError_t status = check_uncaptured_stream(call)) return status;
  const cudaError_t status = ask(call, Op::kHostFunction).status;
  run_host_function([&] { callback(stream, status, data); });
  return status;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return ask_for(event, {__func__}, Op::kCreateEvent, Value{1});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  const bool timed = (flags & cudaEventDisableTiming) == 0;
  if (flags >= 2 * cudaEventInterprocess || (timed && (flags & cudaEventInterprocess) != 0)) {
    return complain_of_flags({__func__}, flags);
  }
  return ask_for(event, {__func__}, Op::kCreateEvent, Value{timed});
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return ask_about({__func__}, Op::kDestroyEvent, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const Call call{__func__, stream};
  if (const std::optional<cudaError_t> status = capture_record(call, event)) return *status;
  return ask_about(call, Op::kRecordEvent, event);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags > cudaEventRecordExternal) return complain_of_flags({__func__}, flags);
  if (flags == cudaEventRecordDefault) return cudaEventRecord(event, stream);
  return submit({__func__, stream}, event_work(Op::kRecordEvent, event));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for_event({__func__}, event); }

cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for_event({__func__}, event); }

// Since 12.8 the headers may add _v2 to this name, so both are defined.
#undef cudaEventElapsedTime
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  if (milliseconds == nullptr) return complain_of_null({__func__});
  const Answer answer = ask({__func__}, Op::kElapsed, Value{address_of(start), address_of(stop)});
  if (answer.status == cudaSuccess) {
    *milliseconds = static_cast<float>(static_cast<int64_t>(answer.first)) * 1e-6F;
  }
  return answer.status;
}

cudaError_t cudaEventElapsedTime_v2(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return cudaEventElapsedTime(milliseconds, start, stop);
}

}  // extern "C"
}  // namespace grader::runtime

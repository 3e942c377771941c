// What streams, events and waits guarantee about the order of a program's work. The simulator runs
// everything at once, in order of issue; this tells what a GPU would have been free to overlap.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/call_sites.h"
#include "host/timeline.h"

namespace grader::host {

// Memory that an operation used. Its first and last bytes were certainly touched.
struct Touch {
  uint64_t begin = 0, end = 0;
  bool write = false;
  bool solid = false;                    // So was every byte between.
  bool strong = false, signals = false;  // As in a Footprint.

  [[nodiscard]] bool spans(uint64_t address) const { return address - begin < end - begin; }
  [[nodiscard]] bool surely_has(uint64_t address) const {
    return solid ? spans(address) : address == begin || address == end - 1;
  }
};

std::vector<uint64_t> starts_of(const std::vector<Touch>& touches);

struct Operation {
  std::string name;  // "kernel saxpy", "cudaMemcpyAsync"
  Site site = 0;
  std::vector<Touch> touches;
  uint64_t kernel_work = 0;  // Warp instructions; 0 for all but kernels.
  uint64_t free_bytes = 0;   // Those of a copy that a GPU could run beside a kernel.
  uint64_t work_beside = 0;  // Of the kernels that are not ordered with it.
  uint64_t number = 0;       // Counts from 1, in order of issue.
  // The call returns before its work is done, though it is not named Async.
  enum class Hidden : uint8_t { kNothing, kSet, kStagedCopy } unfinished = Hidden::kNothing;
  std::optional<Job> job;
};

struct StreamRace {
  Operation earlier;
  uint64_t address = 0;
  bool both_write = false;

  // Two writers may well store the same values, as when a benchmark repeats a kernel. And NVIDIA's
  // own samples take a copy from pageable memory to be done when it returns.
  [[nodiscard]] bool is_doubtful() const {
    return both_write || earlier.unfinished == Operation::Hidden::kStagedCopy;
  }
};

class StreamOrder {
 public:
  explicit StreamOrder(Timeline& timeline);

  // All of these throw Refusal for a handle that is not live.
  uint64_t create_stream(bool non_blocking);
  void destroy_stream(uint64_t stream);
  void require_stream(uint64_t stream) { live_stream(stream); }
  uint64_t create_event(bool timed);
  void destroy_event(uint64_t event);
  void record(uint64_t event, uint64_t stream);
  double microseconds_between(uint64_t start, uint64_t stop);
  // True until the host has waited for all that comes before the event.
  bool is_pending(uint64_t event);
  void make_stream_wait(uint64_t stream, uint64_t event);
  void wait_for_stream(uint64_t stream, bool but_for_latest = false);
  void wait_for_event(uint64_t event);
  void wait_for_device();
  // For a host function. It may pass word to the program that the stream's work so far is done, so
  // that work races with nothing any more; but the program has not waited, so it may still overlap.
  void settle(uint64_t stream);
  // Waits, and destroys every stream and event.
  void reset();

  [[nodiscard]] bool has_created_streams() const { return streams_.size() > 2; }
  // Returns an earlier operation that it races with, if possible beyond doubt.
  std::optional<StreamRace> issue(uint64_t stream, Operation operation);
  [[nodiscard]] uint64_t issued() const { return issued_; }
  // Recent operations that the host has not waited for.
  [[nodiscard]] std::vector<const Operation*> unfinished() const;
  // Bytes of the copies that had at least `least_work` of kernels beside them.
  [[nodiscard]] uint64_t overlapped_bytes(uint64_t least_work) const;

 private:
  // For each stream, the number of its latest operation that is known to come first.
  using VectorClock = std::map<uint64_t, uint64_t>;
  struct Stream {
    bool blocking = true;
    bool destroyed = false;
    VectorClock clock;
    double ready = 0;  // On the timeline.
  };
  struct Event {
    bool timed = true;
    VectorClock clock;
    std::optional<double> time;
  };

  Stream& live_stream(uint64_t& handle);
  Event& live_event(uint64_t handle);
  // Applies the default stream's implicit waits.
  Stream& caught_up(uint64_t& handle);
  void merge(VectorClock& into, const VectorClock& from) const;
  void finish(const VectorClock& clock);

  Timeline& timeline_;
  std::map<uint64_t, Stream> streams_;
  std::map<uint64_t, Event> events_;
  std::map<uint64_t, std::deque<std::shared_ptr<Operation>>> unfinished_;  // No queue is empty.
  std::vector<std::shared_ptr<Operation>> free_copies_;
  uint64_t next_handle_ = 0x1000;
  uint64_t issued_ = 0;
};

}  // namespace grader::host

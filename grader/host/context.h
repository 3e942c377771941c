// What all of one program's CUDA calls share, as they share a context on a GPU.
#pragma once

#include "host/ledger.h"
#include "host/migrations.h"
#include "host/shared_traffic.h"
#include "host/work_queue.h"

namespace grader::host {

// Is shown the bytes that pass between the host and the device.
class TransferWatcher {
 public:
  enum class Source { kCaller, kHost, kDevice };

  virtual ~TransferWatcher() = default;
  virtual void note(Source source, std::string_view bytes) = 0;
  // For memory that both sides can write: notes the parts that differ from the last look at this
  // address, and returns their size. The first look costs the whole size.
  virtual uint64_t note_changes(Source source, uint64_t address, std::string_view bytes) = 0;
};

struct Context {
  using Source = TransferWatcher::Source;

  SimulatedDevice& device;
  Connection connection;
  RunFindings findings;
  Ledger ledger;
  Allocations allocations;
  Timeline timeline;
  TransferWatcher* watcher = nullptr;
  WorkQueue queue{device.memory(), allocations, connection, findings, timeline};
  SharedTraffic shared_traffic{allocations, timeline.card()};
  std::optional<Migrations> migrations;

  void issue(const Call& call, Operation operation);
  // Round each kernel and library call. `words` are those of its arguments that could be pointers.
  void before_kernel(const std::vector<uint64_t>& words);
  void after_kernel(const Call& call, Operation operation);
  void show_watcher(Source source, const void* bytes, size_t count) const;
};

}  // namespace grader::host

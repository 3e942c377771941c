// Counts what crosses the bus without a copy. A managed page moves to whichever side uses it, so
// every page that is not on the host is protected there. Pinned memory crosses each time that a
// kernel uses it.
#pragma once

#include <map>
#include <set>

#include "host/allocations.h"
#include "host/stream_order.h"

namespace grader::host {

class Migrations {
 public:
  Migrations(const Allocations& allocations, const Connection& connection, HostCounts& counts)
      : allocations_(allocations), connection_(connection), counts_(counts) {}

  void note_device_use(const Operation& operation);
  void note_host_use(const Buffer& buffer, uint64_t address);
  // Before the program goes on from a call.
  void protect_absent_pages();

 private:
  enum class Side : uint8_t { kNeither, kHost, kDevice };

  std::vector<Side>& sides_of(const Buffer& buffer);
  void move_to_device(const Buffer& buffer, const Touch& touch);

  const Allocations& allocations_;
  const Connection& connection_;
  HostCounts& counts_;
  std::map<uint64_t, std::vector<Side>> sides_;  // By buffer and page.
  std::set<const Buffer*> fetched_since_call_;
};

}  // namespace grader::host

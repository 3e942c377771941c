// The time that kernels lose to memory that is not on the device. Managed memory is taken to start
// on the host, and to return there only by a prefetch: the host's own uses are not seen.
#pragma once

#include <map>

#include "host/allocations.h"
#include "host/stream_order.h"

namespace grader::host {

class SharedTraffic {
 public:
  SharedTraffic(const Allocations& allocations, const estimate::Card& card)
      : allocations_(allocations), card_(card) {}

  // Adds to the job's time.
  void charge(Operation& kernel);
  Job prefetch(uint64_t address, uint64_t bytes, bool to_device);

 private:
  // Returns the bytes that were on the other side.
  double move(const sim::Region& buffer, uint64_t begin, uint64_t end, bool to_device);

  const Allocations& allocations_;
  const estimate::Card& card_;
  std::map<uint32_t, std::vector<bool>> on_device_;  // By buffer and page.
};

}  // namespace grader::host

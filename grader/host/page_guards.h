// Managed and pinned pages that unfinished work uses are protected in the program, so that a use by
// the host faults and can be checked against that work.
#pragma once

#include <compare>
#include <set>

#include "host/allocations.h"
#include "host/stream_order.h"

namespace grader::host {

class PageGuards {
 public:
  PageGuards(const Allocations& allocations, const Connection& connection)
      : allocations_(allocations), connection_(connection) {}

  void guard(const Operation& operation);
  // Lifts the guards of all other operations.
  void keep_only(const std::vector<const Operation*>& unfinished);
  // Lets the program go on from a fault.
  void open_page(uint64_t address) const;

 private:
  struct Guard {
    bool hides = false;  // From reads too, because the work writes.
    uint64_t begin = 0, end = 0;

    auto operator<=>(const Guard&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  [[nodiscard]] std::vector<Guard> guards_for(const Operation& operation) const;
  void apply(const Guard& guard) const;
  void protect(uint64_t begin, uint64_t end, uint64_t flags) const;

  const Allocations& allocations_;
  const Connection& connection_;
  std::set<Guard> guards_;
};

}  // namespace grader::host

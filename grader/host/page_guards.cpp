#include "host/page_guards.h"

#include <sys/mman.h>

#include <algorithm>

#include "support/rounding.h"

namespace grader::host {

std::vector<PageGuards::Guard> PageGuards::guards_for(const Operation& operation) const {
  std::vector<Guard> guards;
  for (const Touch& touch : operation.touches) {
    const Buffer* const buffer = allocations_.nearest(touch.begin);
    if (buffer == nullptr || !buffer->pages || buffer->kind == MemoryKind::kMirror || touch.signals)
      continue;
    // Whole pages only: a system call on a neighbour's protected bytes would fail.
    const uint64_t page = page_bytes();
    const bool to_end = touch.end == buffer->region->address + buffer->region->size;
    const uint64_t begin = rounded_up(touch.begin, page);
    const uint64_t end = to_end ? rounded_up(touch.end, page) : touch.end - touch.end % page;
    if (begin < end) guards.push_back({touch.write, begin, end});
  }
  return guards;
}

void PageGuards::guard(const Operation& operation) {
  for (const Guard& guard : guards_for(operation)) {
    if (guards_.insert(guard).second) apply(guard);
  }
}

void PageGuards::keep_only(const std::vector<const Operation*>& unfinished) {
  if (guards_.empty()) return;
  std::set<Guard> kept;
  for (const Operation* operation : unfinished) {
    for (const Guard& guard : guards_for(*operation)) kept.insert(guard);
  }
  std::vector<Guard> lifted;
  std::ranges::set_difference(guards_, kept, std::back_inserter(lifted));
  guards_ = std::move(kept);
  for (const Guard& guard : lifted) protect(guard.begin, guard.end, PROT_READ | PROT_WRITE);
  for (const Guard& guard : guards_) {
    const auto overlaps = [&guard](const Guard& other) {
      return other.begin < guard.end && guard.begin < other.end;
    };
    if (std::ranges::any_of(lifted, overlaps)) apply(guard);
  }
}

void PageGuards::open_page(uint64_t address) const {
  protect(address - address % page_bytes(), address + 1, PROT_READ | PROT_WRITE);
}

void PageGuards::apply(const Guard& guard) const {
  const bool hidden = guards_.contains({true, guard.begin, guard.end});
  protect(guard.begin, guard.end, hidden ? PROT_NONE : PROT_READ);
}

void PageGuards::protect(uint64_t begin, uint64_t end, uint64_t flags) const {
  connection_.send(
      {.kind = runtime::Notice::Kind::kProtect, .values = {begin, end - begin, flags}});
}

}  // namespace grader::host

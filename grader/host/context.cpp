#include "host/context.h"

namespace grader::host {
namespace {

// Kernels may use managed and pinned memory with no copy for the watcher to see.
void show_shared_memory(Context& context, Context::Source source) {
  // Looking through memory for changes costs less than moving it.
  constexpr uint64_t kComparedPerMovedByte = 64;
  if (context.watcher == nullptr) return;
  for (const auto& [address, buffer] : context.allocations.shared()) {
    if (!buffer->used_by_kernel) continue;
    const sim::Region& region = *buffer->region;
    const uint64_t changed = context.watcher->note_changes(
        source, address, {reinterpret_cast<const char*>(region.data), region.size});
    context.ledger.moved_bytes.spend(changed + region.size / kComparedPerMovedByte);
  }
}

}  // namespace

void Context::before_kernel(const std::vector<uint64_t>& words) {
  allocations.notice_host_writes();
  allocations.notice_kernel(words);
  show_shared_memory(*this, Source::kHost);
}

void Context::after_kernel(const Call& call, Operation operation) {
  // It may have found a pointer in memory, and not among its arguments.
  allocations.notice_kernel(starts_of(operation.touches));
  show_shared_memory(*this, Source::kDevice);
  shared_traffic.charge(operation);
  issue(call, std::move(operation));
}

void Context::issue(const Call& call, Operation operation) {
  if (migrations) migrations->note_device_use(operation);
  queue.issue(call, std::move(operation));
}

void Context::show_watcher(Source source, const void* bytes, size_t count) const {
  if (watcher != nullptr) watcher->note(source, {static_cast<const char*>(bytes), count});
}

}  // namespace grader::host

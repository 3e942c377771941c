#include "host/shared_traffic.h"

namespace grader::host {

double SharedTraffic::move(const sim::Region& buffer, uint64_t begin, uint64_t end,
                           bool to_device) {
  constexpr uint64_t kPageBytes = 64 << 10;  // As the driver moves them.
  std::vector<bool>& pages =
      on_device_.try_emplace(buffer.id, buffer.size / kPageBytes + 1).first->second;
  double bytes = 0;
  for (uint64_t page = (begin - buffer.address) / kPageBytes;
       page < pages.size() && buffer.address + page * kPageBytes < end; ++page) {
    if (pages[page] != to_device)
      bytes += static_cast<double>(std::min(kPageBytes, buffer.size - page * kPageBytes));
    pages[page] = to_device;
  }
  return bytes;
}

void SharedTraffic::charge(Operation& kernel) {
  double faulted = 0;
  std::map<std::pair<const Buffer*, bool>, uint64_t> mapped;  // By whether it is written.
  for (const Touch& touch : kernel.touches) {
    const Buffer* const buffer = allocations_.nearest(touch.begin);
    if (buffer == nullptr || !buffer->pages) continue;
    if (buffer->kind == MemoryKind::kManaged) {
      faulted += move(*buffer->region, touch.begin, touch.end, true);
    } else {
      uint64_t& bytes = mapped[{buffer, touch.write}];
      bytes = std::max(bytes, touch.end - touch.begin);
    }
  }
  double crossing = 0;
  for (const auto& entry : mapped) crossing += static_cast<double>(entry.second);
  double& microseconds = kernel.job->microseconds;
  microseconds = std::max(microseconds, crossing / 1000 / card_.copy.pinned_gigabytes_per_second) +
                 faulted / 1000 / card_.copy.faulted_gigabytes_per_second;
}

Job SharedTraffic::prefetch(uint64_t address, uint64_t bytes, bool to_device) {
  const Buffer* const buffer = allocations_.nearest(address);
  if (buffer == nullptr || buffer->kind != MemoryKind::kManaged) reject_message();
  const double moved = move(*buffer->region, address, address + bytes, to_device);
  return {to_device ? Engine::kUpload : Engine::kDownload,
          moved / 1000 / card_.copy.pinned_gigabytes_per_second};
}

}  // namespace grader::host

#include "host/migrations.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

namespace grader::host {
namespace {

uint64_t bytes_in_page(const Buffer& buffer, uint64_t page) {
  const uint64_t size = buffer.region->size;
  return std::min(page_bytes(), size - std::min(size, page * page_bytes()));
}

}  // namespace

std::vector<Migrations::Side>& Migrations::sides_of(const Buffer& buffer) {
  return sides_.try_emplace(buffer.region->address, buffer.pages->size() / page_bytes())
      .first->second;
}

void Migrations::move_to_device(const Buffer& buffer, const Touch& touch) {
  std::vector<Side>& sides = sides_of(buffer);
  const uint64_t start = buffer.region->address;
  uint64_t moved = 0;
  for (uint64_t page = (touch.begin - start) / page_bytes();
       start + page * page_bytes() < touch.end; ++page) {
    if (std::exchange(sides.at(page), Side::kDevice) == Side::kHost)
      moved += bytes_in_page(buffer, page);
  }
  counts_.implicit_uploaded_bytes += moved;
  counts_.implicit_transfers += moved != 0 ? 1 : 0;
}

void Migrations::note_device_use(const Operation& operation) {
  const Touch* counted = nullptr;
  for (const Touch& touch : operation.touches) {
    const Buffer* const buffer = allocations_.nearest(touch.begin);
    if (buffer == nullptr || !buffer->pages) continue;
    if (buffer->kind == MemoryKind::kManaged) move_to_device(*buffer, touch);
    const bool is_detail =
        counted != nullptr && counted->write == touch.write && counted->spans(touch.begin);
    if (buffer->kind == MemoryKind::kManaged || operation.kernel_work == 0 || is_detail) continue;
    counted = &touch;
    (touch.write ? counts_.implicit_downloaded_bytes : counts_.implicit_uploaded_bytes) +=
        touch.end - touch.begin;
    ++counts_.implicit_transfers;
  }
}

void Migrations::note_host_use(const Buffer& buffer, uint64_t address) {
  if (buffer.kind != MemoryKind::kManaged) return;
  const uint64_t page = (address - buffer.region->address) / page_bytes();
  if (std::exchange(sides_of(buffer).at(page), Side::kHost) != Side::kDevice) return;
  counts_.implicit_downloaded_bytes += bytes_in_page(buffer, page);
  if (fetched_since_call_.insert(&buffer).second) ++counts_.implicit_transfers;
}

void Migrations::protect_absent_pages() {
  fetched_since_call_.clear();
  for (const auto& [address, buffer] : allocations_.shared()) {
    if (buffer->kind != MemoryKind::kManaged) continue;
    const std::vector<Side>& sides = sides_of(*buffer);
    for (auto page = sides.begin(); page != sides.end();) {
      const auto end = std::find(page, sides.end(), Side::kHost);
      if (end != page) {
        connection_.send({.kind = runtime::Notice::Kind::kProtect,
                          .values = {address + (page - sides.begin()) * page_bytes(),
                                     (end - page) * page_bytes(), PROT_NONE}});
      }
      page = end == sides.end() ? end : end + 1;
    }
  }
}

}  // namespace grader::host

#include "host/allocations.h"

#include <algorithm>

#include "support/error.h"

namespace grader::host {
namespace {

using runtime::Code;
using runtime::Notice;

// Each buffer that is watched for writes keeps a descriptor open.
constexpr size_t kMaxWatchedBuffers = 128;

std::string releasing_function(MemoryKind kind) {
  if (kind == MemoryKind::kArray) return "cudaFreeArray";
  if (kind == MemoryKind::kMirror) return "cudaHostUnregister";
  return kind == MemoryKind::kPinned ? "cudaFreeHost" : "cudaFree";
}

}  // namespace

bool is_device_address(uint64_t address) {
  return address - sim::kDeviceAddressStart < sim::kDeviceAddressBytes;
}

bool host_can_use(MemoryKind kind) {
  return kind != MemoryKind::kDevice && kind != MemoryKind::kPooled && kind != MemoryKind::kArray;
}

// The device may outlive this object, and must not keep pointers into its pages.
Allocations::~Allocations() {
  for (const auto& entry : shared_) device_.memory().release(entry.first);
}

uint64_t& Allocations::usage_of(MemoryKind kind) {
  return kind == MemoryKind::kPinned || kind == MemoryKind::kMirror ? pinned_bytes_ : device_bytes_;
}

uint64_t Allocations::allocate(MemoryKind kind, uint64_t bytes, Site site) {
  if (bytes > capacity_ - usage_of(kind)) return 0;
  Buffer made{kind, site};
  try {
    if (host_can_use(kind)) {
      made.pages = std::make_unique<SharedPages>(bytes);
      made.region = &device_.memory().adopt(made.pages->data(), bytes, buffer_label(site));
    } else {
      made.region = device_.memory().nearest(device_.allocate(bytes, buffer_label(site)));
    }
  } catch (const Error&) {
    return 0;
  }
  usage_of(kind) += bytes;
  const uint64_t address = made.region->address;
  Buffer& buffer = buffers_[address] = std::move(made);
  if (buffer.pages) map_into_program(buffer);
  return address;
}

void Allocations::share_variable(uint64_t address) {
  if (buffers_.contains(address)) return;
  sim::Region& region = device_.memory().holding(address, 0);
  Buffer& buffer = buffers_[address] = {
      MemoryKind::kManaged, 0, 0, true, &region, std::make_unique<SharedPages>(region.size)};
  region.data = std::copy_backward(region.data, region.data + region.size,
                                   buffer.pages->data() + region.size);
  map_into_program(buffer);
}

void Allocations::map_into_program(Buffer& buffer) {
  sim::Region& region = *buffer.region;
  shared_[region.address] = &buffer;
  connection_.send({.kind = Notice::Kind::kMap, .values = {region.address, buffer.pages->size()}},
                   {}, buffer.pages->descriptor());
  if (buffer.kind == MemoryKind::kManaged && !buffer.is_variable &&
      shared_.size() <= kMaxWatchedBuffers) {
    region.written.forget(0, region.size);
  } else {
    buffer.pages->close_descriptor();
  }
}

void Allocations::notice_host_writes() {
  for (const auto& entry : shared_) {
    sim::Region& region = *entry.second->region;
    if (region.written.complete()) continue;
    entry.second->pages->for_each_touched([&region](uint64_t begin, uint64_t end) {
      if (begin < region.size) region.written.mark(begin, std::min(end, region.size) - begin);
    });
  }
}

void Allocations::notice_kernel(const std::vector<uint64_t>& words) {
  for (const auto& entry : shared_) {
    Buffer* const buffer = entry.second;
    const auto points_here = [buffer](uint64_t word) { return buffer->region->holds(word, 0); };
    buffer->used_by_kernel = buffer->used_by_kernel || buffer->kind == MemoryKind::kManaged ||
                             std::ranges::any_of(words, points_here);
  }
}

void Allocations::release(MemoryKind kind, uint64_t address, Site site) {
  const Buffer* const buffer = nearest(address);
  if (buffer == nullptr || buffer->is_variable) {
    throw Refusal{Code::kInvalidValue,
                  {is_device_address(address) ? Cause::kFreeOfVariable : Cause::kFreeOfHostMemory}};
  }
  const sim::Region& region = *buffer->region;
  const auto refuse = [&](Cause cause, Site other_site) {
    throw Refusal{Code::kInvalidValue,
                  {.cause = cause,
                   .place = region.place_of(address),
                   .name = releasing_function(buffer->kind)},
                  other_site};
  };
  if (region.freed) refuse(Cause::kDoubleFree, buffer->freed_at);
  if (address != region.address) refuse(Cause::kFreeInsideBuffer, buffer->allocated_at);
  if (releasing_function(kind) != releasing_function(buffer->kind))
    refuse(Cause::kWrongFreeFunction, buffer->allocated_at);
  discard(buffers_.at(address), site);
}

void Allocations::discard(Buffer& buffer, Site site) {
  const uint64_t address = buffer.region->address;
  usage_of(buffer.kind) -= buffer.region->size;
  device_.release(address);
  buffer.freed_at = site;
  if (!buffer.pages) return;
  connection_.send({.kind = Notice::Kind::kUnmap, .values = {address, buffer.pages->size()}});
  shared_.erase(address);
  buffer.pages.reset();
}

void Allocations::release_all(Site site) {
  for (auto& [address, buffer] : buffers_) {
    const bool outlasts_reset = buffer.is_variable || buffer.kind == MemoryKind::kPooled;
    if (!buffer.region->freed && !outlasts_reset) discard(buffer, site);
  }
  registered_.clear();
}

void Allocations::register_host(uint64_t address, uint64_t bytes) {
  if (address == 0 || bytes == 0 || bytes > capacity_ || is_device_address(address)) {
    throw Refusal{Code::kInvalidValue, {Cause::kNotRegistrable}};
  }
  const auto next = registered_.lower_bound(address);
  if (kind_at(address) == MemoryKind::kRegistered ||
      (next != registered_.end() && next->first - address < bytes)) {
    throw Refusal{Code::kAlreadyRegistered, {Cause::kAlreadyRegistered}};
  }
  registered_[address] = bytes;
}

void Allocations::unregister_host(uint64_t address) {
  if (registered_.erase(address) != 0) return;
  const bool is_plain = address != 0 && kind_at(address) == MemoryKind::kPageable;
  throw Refusal{is_plain ? Code::kNotRegistered : Code::kInvalidValue, {Cause::kNotRegistered}};
}

const Buffer* Allocations::nearest(uint64_t address) const {
  const sim::Region* const region = device_.memory().nearest(address);
  const auto found = region == nullptr ? buffers_.end() : buffers_.find(region->address);
  return found == buffers_.end() ? nullptr : &found->second;
}

MemoryKind Allocations::kind_at(uint64_t address) const {
  if (const Buffer* buffer = nearest(address)) return buffer->kind;
  if (is_device_address(address)) return MemoryKind::kDevice;
  return start_of(address) != 0 ? MemoryKind::kRegistered : MemoryKind::kPageable;
}

uint64_t Allocations::start_of(uint64_t address) const {
  if (const Buffer* buffer = nearest(address)) return buffer->region->address;
  auto found = registered_.upper_bound(address);
  if (found == registered_.begin()) return 0;
  --found;
  return address - found->first < found->second ? found->first : 0;
}

void Allocations::check_registered(uint64_t address, uint64_t bytes,
                                   const std::string& role) const {
  const auto range = registered_.find(start_of(address));
  if (range == registered_.end() || bytes <= range->second - (address - range->first)) return;
  throw Refusal{
      Code::kInvalidValue,
      {.cause = Cause::kPastRegisteredRange,
       .place = {.size = range->second, .offset = static_cast<int64_t>(address - range->first)},
       .name = role,
       .amount = bytes}};
}

sim::Region& Allocations::require(uint64_t address, uint64_t bytes, const std::string& role) const {
  sim::Region* const region = device_.memory().nearest(address);
  if (region == nullptr) {
    throw Refusal{
        Code::kInvalidValue,
        {.cause = address == 0 ? Cause::kNullArgument : Cause::kNotDeviceMemory, .name = role}};
  }
  if (region->holds(address, bytes)) return *region;
  const Buffer* const buffer = nearest(address);
  const Cause cause = region->freed ? Cause::kFreedArgument : Cause::kPastBufferEnd;
  const Site other_site = buffer == nullptr ? 0
                          : region->freed   ? buffer->freed_at
                                            : buffer->allocated_at;
  throw Refusal{Code::kInvalidValue,
                {.cause = cause, .place = region->place_of(address), .name = role, .amount = bytes},
                other_site};
}

uint64_t Allocations::mapped_bytes() const {
  uint64_t bytes = 0;
  for (const auto& [address, buffer] : buffers_)
    bytes += buffer.used_by_kernel ? buffer.region->size : 0;
  return bytes;
}

void Allocations::report_leaks(RunFindings& findings) const {
  struct Leak {
    uint64_t count = 0, bytes = 0;
    MemoryKind kind{};
  };
  std::map<Site, Leak> leaks;
  for (const auto& [address, buffer] : buffers_) {
    if (buffer.region->freed || buffer.is_variable || buffer.kind == MemoryKind::kMirror) continue;
    Leak& leak = leaks[buffer.allocated_at];
    leak = {leak.count + 1, leak.bytes + buffer.region->size, buffer.kind};
  }
  for (const auto& [site, leak] : leaks) {
    findings.add({.cause = leak.count == 1 ? Cause::kLeakedBuffer : Cause::kLeakedBuffers,
                  .severity = Severity::kWarning,
                  .place = {.variable = buffer_label(site), .size = leak.bytes},
                  .name = releasing_function(leak.kind),
                  .amount = leak.count},
                 site);
  }
}

}  // namespace grader::host

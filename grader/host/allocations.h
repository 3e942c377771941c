// Every buffer that a program has allocated: its kind, its lines, and the pages shared with it.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "host/connection.h"
#include "host/run_findings.h"
#include "host/shared_pages.h"
#include "simulated_gpu/simulated_device.h"

namespace grader::host {

using runtime::MemoryKind;

struct Buffer {
  MemoryKind kind = MemoryKind::kDevice;
  Site allocated_at = 0, freed_at = 0;
  bool is_variable = false;  // __managed__
  sim::Region* region = nullptr;
  std::unique_ptr<SharedPages> pages;  // While it is live and the host may use it.
  bool used_by_kernel = false;
};

bool is_device_address(uint64_t address);
bool host_can_use(MemoryKind kind);

class Allocations {
 public:
  Allocations(SimulatedDevice& device, Connection& connection, uint64_t capacity)
      : device_(device), connection_(connection), capacity_(capacity) {}
  Allocations(const Allocations&) = delete;
  Allocations& operator=(const Allocations&) = delete;
  ~Allocations();

  // 0 when there is no room.
  uint64_t allocate(MemoryKind kind, uint64_t bytes, Site site);
  // Lets the host use a __managed__ variable.
  void share_variable(uint64_t address);
  // `kind` stands for the function called. Throws Refusal.
  void release(MemoryKind kind, uint64_t address, Site site);
  void release_all(Site site);
  // Both throw Refusal.
  void register_host(uint64_t address, uint64_t bytes);
  void unregister_host(uint64_t address);

  // The buffer, live or freed, that the address is in or has strayed from.
  [[nodiscard]] const Buffer* nearest(uint64_t address) const;
  [[nodiscard]] MemoryKind kind_at(uint64_t address) const;
  // Of the buffer or registered range at the address; 0 for pageable memory.
  [[nodiscard]] uint64_t start_of(uint64_t address) const;
  // Throws Refusal for host memory that starts in a registered range and runs out of it.
  void check_registered(uint64_t address, uint64_t bytes, const std::string& role) const;
  // Throws Refusal unless the bytes lie in one live buffer. `role` is "the source" or the like.
  sim::Region& require(uint64_t address, uint64_t bytes, const std::string& role) const;

  // Managed memory starts unwritten; this marks the pages that the host has touched since.
  void notice_host_writes();
  // Marks managed memory, and shared buffers that the words point into, as used by a kernel.
  void notice_kernel(const std::vector<uint64_t>& words);
  void report_leaks(RunFindings& findings) const;

  [[nodiscard]] const std::map<uint64_t, Buffer*>& shared() const { return shared_; }
  [[nodiscard]] uint64_t capacity() const { return capacity_; }
  [[nodiscard]] uint64_t device_bytes() const { return device_bytes_; }
  [[nodiscard]] uint64_t pinned_bytes() const { return pinned_bytes_; }
  // Of the managed and pinned memory that kernels could use.
  [[nodiscard]] uint64_t mapped_bytes() const;

 private:
  void map_into_program(Buffer& buffer);
  void discard(Buffer& buffer, Site site);
  uint64_t& usage_of(MemoryKind kind);

  SimulatedDevice& device_;
  Connection& connection_;
  uint64_t capacity_;
  uint64_t device_bytes_ = 0, pinned_bytes_ = 0;
  std::map<uint64_t, Buffer> buffers_;
  std::map<uint64_t, Buffer*> shared_;       // The live ones that have pages.
  std::map<uint64_t, uint64_t> registered_;  // Sizes by address.
};

}  // namespace grader::host

// One buffer or variable: its bytes, and which of them were ever written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "report/launch_report.h"
#include "sim/written_bytes.h"
#include "sim/zeroed_array.h"

namespace grader::sim {

struct Region {
  std::string name;
  MemorySpace space = MemorySpace::kGlobal;
  uint32_t id = 0;  // Counts from 0, among a device's buffers or a kernel's shared variables.
  uint64_t address = 0;
  uint64_t size = 0;
  std::byte* data = nullptr;
  bool freed = false;
  WrittenBytes written;
  ZeroedArray<std::byte> storage;  // Empty when `data` belongs to someone else.

  [[nodiscard]] bool holds(uint64_t start, uint64_t bytes) const {
    return !freed && start - address <= size && bytes <= size - (start - address);
  }
  [[nodiscard]] Place place_of(uint64_t at, uint32_t element_bytes = 1) const {
    return {name, space, size, static_cast<int64_t>(at - address), element_bytes};
  }
};

}  // namespace grader::sim

// A kernel, decoded together with every function that it can call. It holds no address of a device
// and nothing of a run, so any number of launches, on any devices and threads, can share it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/addresses.h"
#include "sim/code.h"
#include "sim/machine_code.h"

namespace grader::sim {

struct SharedVariable {
  uint32_t number = 0;  // 0 for the dynamic array, which the launch sizes.
  std::string name;
  uint64_t bytes = 0;
  uint64_t address = shared_address(number);
  std::string symbol;  // As in the PTX.
};

struct ParameterLayout {
  std::vector<uint32_t> offsets, sizes;
  uint32_t bytes = 0;
};

struct Kernel {
  std::string name;  // Demangled, without parameters.
  ParameterLayout parameters;
  uint32_t max_threads = 0;  // From __launch_bounds__; 0 without.
  std::vector<SharedVariable> shared;
  uint64_t static_shared_bytes = 0;

  std::vector<std::unique_ptr<const Function>> functions;  // The kernel's own comes first.
  std::vector<const Function*> by_address;                 // Null for those that it cannot reach.
  MachineCode machine_code;
  std::vector<SourceLine> sites{1};
  uint32_t memory_ops = 0, basic_blocks = 0;
  bool has_compare_and_swap = false, uses_async_proxy = false;
  bool reads_clock = false, uses_textures = false;
  bool waits_for_clock = false;  // What a clock shows ends a loop.
  // It has a fence, or a barrier that leaves out some lanes of a warp or warps of a block.
  bool synchronises_in_part = false;

  [[nodiscard]] const Function& entry() const { return *functions.front(); }
  [[nodiscard]] const Function* function_at(uint64_t address) const {
    const uint64_t number = address - kFunctionWindow;
    return number < by_address.size() ? by_address[number] : nullptr;
  }
};

}  // namespace grader::sim

// Without a fence, other blocks may see a thread's volatile stores and atomics late, and in any
// order. The delayed schedule holds each one here until something obliges the GPU to show it.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/code.h"
#include "sim/region.h"

namespace grader::sim {

class HeldStores {
 public:
  struct Store {
    uint64_t block = 0;
    Region* region = nullptr;
    uint64_t address = 0;
    uint32_t bytes = 0;
    uint64_t value = 0;
    isa::AtomicUpdate update = nullptr;  // For an atomic whose result nobody uses.
  };

  void hold(const Store& store);
  // Call before `op` executes: a block sees its own stores, and its fences show them to all.
  void show_what_is_needed(Execution& execution, const Op& op);
  // A thread that waits for a store must see it in the end. True if there was one.
  bool show_at(uint64_t address, uint32_t bytes);
  bool show_all();

 private:
  template <class Test>
  bool show_in(uint64_t granule, Test test);
  void show_block(uint64_t block);

  std::map<uint64_t, std::vector<Store>> by_granule_;  // Oldest first.
  std::map<uint64_t, std::vector<uint64_t>> granules_by_block_;
};

}  // namespace grader::sim

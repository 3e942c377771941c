#include "sim/held_stores.h"

#include <cstring>

#include "sim/ops/lane_access.h"
#include "sim/ops/ops.h"

namespace grader::sim {
namespace {

constexpr uint64_t kGranule = 16;  // No access is wider, or crosses one.

void apply(const HeldStores::Store& store) {
  Region& region = *store.region;
  if (region.freed) return;
  const uint64_t offset = store.address - region.address;
  uint64_t value = store.value;
  if (store.update != nullptr) {
    uint64_t old = 0;
    std::memcpy(&old, region.data + offset, store.bytes);
    value = store.update(old, store.value, 0);
  }
  std::memcpy(region.data + offset, &value, store.bytes);
  region.written.mark(offset, store.bytes);
}

bool overlaps(const HeldStores::Store& store, uint64_t address, uint32_t bytes) {
  return store.address < address + bytes && address < store.address + store.bytes;
}

bool names_each_lanes_address(Opcode opcode) {
  return opcode == Opcode::kLd || opcode == Opcode::kLdu || opcode == Opcode::kSt ||
         opcode == Opcode::kAtom || opcode == Opcode::kRed;
}

}  // namespace

void HeldStores::hold(const Store& store) {
  by_granule_[store.address / kGranule].push_back(store);
  granules_by_block_[store.block].push_back(store.address / kGranule);
}

template <class Test>
bool HeldStores::show_in(uint64_t granule, Test test) {
  const auto found = by_granule_.find(granule);
  if (found == by_granule_.end()) return false;
  for (const Store& store : found->second) {
    if (test(store)) apply(store);
  }
  return std::erase_if(found->second, test) != 0;
}

void HeldStores::show_block(uint64_t block) {
  const auto own = granules_by_block_.extract(block);
  for (const uint64_t granule : own.mapped())
    show_in(granule, [block](const Store& store) { return store.block == block; });
}

void HeldStores::show_what_is_needed(Execution& execution, const Op& op) {
  const uint64_t block = execution.warp->block->index;
  if (op.run == nullptr || !granules_by_block_.contains(block)) return;
  const Step& step = *op.step;
  if (op.run == ops::fence) {
    if (op.mode == 0) show_block(block);
    return;
  }
  if (!step.memory || !names_each_lanes_address(step.source.opcode)) {
    const bool reaches_memory =
        step.memory || step.source.opcode == Opcode::kCall || op.run == ops::texture_fetch;
    if (reaches_memory) show_block(block);
    return;
  }
  if (step.memory->releases && !step.memory->block_scope) return show_block(block);
  const PerLane<uint64_t> addresses = ops::addresses_of(execution, op);
  for_each_lane(execution.lanes, [&](int lane) {
    show_in(addresses[lane] / kGranule, [&](const Store& store) {
      return store.block == block && overlaps(store, addresses[lane], step.memory->bytes());
    });
  });
}

bool HeldStores::show_at(uint64_t address, uint32_t bytes) {
  return show_in(address / kGranule,
                 [&](const Store& store) { return overlaps(store, address, bytes); });
}

bool HeldStores::show_all() {
  bool any = false;
  for (const auto& entry : by_granule_)
    any = show_in(entry.first, [](const Store&) { return true; }) || any;
  by_granule_.clear();
  granules_by_block_.clear();
  return any;
}

}  // namespace grader::sim

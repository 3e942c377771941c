// Loads and stores of matrix fragments, whose accesses `isa` describes.
#include <algorithm>

#include "sim/ops/lane_access.h"
#include "sim/ops/ops.h"
#include "sim/unwritten.h"

namespace grader::sim::ops {

namespace {

using isa::MatrixTransfer;

// A fragment's bytes as they lie in memory. In a second one, they flag those that are unwritten.
using Staged = std::array<std::byte, MatrixTransfer::kMostStagedBytes>;
constexpr std::byte kFlagged{0xff};
constexpr size_t kMostRegisters = 8;
using Rows = std::array<std::byte*, kMostRegisters>;

// Stands in for a fragment's registers, so that the flags can move as the bytes do.
struct FlagRegisters {
  FlagRegisters() {
    for (size_t index = 0; index < kMostRegisters; ++index)
      rows[index] = reinterpret_cast<std::byte*>(storage[index].data());
  }
  std::array<PerLane<uint64_t>, kMostRegisters> storage{};
  Rows rows{};
};

Rows rows_of(const Execution& execution, const Slot* slots, size_t count) {
  Rows rows{};
  for (size_t index = 0; index < count; ++index)
    rows.at(index) = execution.files.at<std::byte>(slots[index]);
  return rows;
}

// Resolves each of the transfer's accesses in turn, and calls visit(access, its number).
template <class Visit>
void each_access(Execution& execution, const Op& op, Visit visit) {
  const MatrixTransfer& transfer = *op.step->matrix;
  const PerLane<uint64_t> bases = addresses_of(execution, op);
  for (size_t index = 0; index < transfer.accesses.size(); ++index) {
    const MatrixTransfer::Access& part = transfer.accesses[index];
    PerLane<uint64_t> addresses;
    for (int lane = 0; lane < kLanes; ++lane) {
      addresses[lane] = transfer.address(part, lane, bases[lane], execution.input(op, 1, lane));
    }
    visit(LaneAccess(execution, *op.step->memory, execution.site_of(*op.step), addresses,
                     part.lanes & execution.lanes),
          index);
  }
}

// A lane's register is unwritten only if all of its elements are.
void flag_loaded_registers(Execution& execution, const Op& op, const Staged& flags,
                           const Origin& origin) {
  const MatrixTransfer& transfer = *op.step->matrix;
  const FlagRegisters flagged;
  transfer.to_registers(flags.data(), flagged.rows.data());
  const uint64_t whole = transfer.width == Width::k64 ? UINT64_MAX : UINT32_MAX;
  for (size_t index = 0; index < op.outputs; ++index) {
    const LaneMask lanes = lanes_where(kAllLanes, [&](int lane) {
      return lane_value(flagged.rows[index], transfer.width, lane) == whole;
    });
    set_unwritten(*execution.warp, *execution.frame, op.slots[index], kAllLanes, {lanes, origin});
  }
}

// Returns where the unwritten values come from, if there are any.
std::optional<Origin> flag_stored_bytes(const Execution& execution, const Op& op, Staged& flags) {
  if (execution.frame->unwritten.empty()) return std::nullopt;
  const MatrixTransfer& transfer = *op.step->matrix;
  const FlagRegisters flagged;
  std::optional<Origin> origin;
  for (size_t index = 0; index < transfer.registers; ++index) {
    const Unwritten value = unwritten_in(*execution.frame, op.input(2 + index));
    for_each_lane(value.lanes, [&](int lane) {
      set_lane_value(flagged.rows.at(index), transfer.width, lane, UINT64_MAX);
      origin = value.origin;
    });
  }
  if (origin) transfer.from_registers(flagged.rows.data(), flags.data());
  return origin;
}

}  // namespace

void matrix_load(Execution& execution, const Op& op) {
  const MatrixTransfer& transfer = *op.step->matrix;
  const MemoryOp& memory = *op.step->memory;
  Staged staged{}, flags{};
  std::optional<Origin> origin;
  each_access(execution, op, [&](const LaneAccess& access, size_t index) {
    for_each_lane(access.lanes(), [&](int lane) {
      const size_t at = transfer.staged_at(index, lane);
      std::copy_n(access.data(lane), memory.bytes(), &staged[at]);
      if (access.is_wholly_written(lane)) return;
      for (uint32_t start = 0; start < memory.bytes(); start += memory.element_bytes) {
        if (access.is_written(lane, start, memory.element_bytes)) continue;
        std::fill_n(&flags[at + start], memory.element_bytes, kFlagged);
        if (!origin) origin = access.origin(lane, start);
      }
    });
    access.announce_request();
    access.announce_access(0);
  });
  transfer.to_registers(staged.data(), rows_of(execution, op.slots, op.outputs).data());
  if (origin || !execution.frame->unwritten.empty())
    flag_loaded_registers(execution, op, flags, origin.value_or(Origin{}));
}

void matrix_store(Execution& execution, const Op& op) {
  const MatrixTransfer& transfer = *op.step->matrix;
  const MemoryOp& memory = *op.step->memory;
  Staged staged{}, flags{};
  transfer.from_registers(rows_of(execution, op.slots + 2, transfer.registers).data(),
                          staged.data());
  const std::optional<Origin> origin = flag_stored_bytes(execution, op, flags);
  each_access(execution, op, [&](const LaneAccess& access, size_t index) {
    LaneMask changed = 0;
    for_each_lane(access.lanes(), [&](int lane) {
      const size_t at = transfer.staged_at(index, lane);
      if (!access.is_written(lane, 0, memory.bytes()) ||
          !std::equal(access.data(lane), access.data(lane) + memory.bytes(), &staged[at])) {
        changed |= lane_bit(lane);
      }
      std::copy_n(&staged[at], memory.bytes(), access.data(lane));
      access.mark_written(lane, 0, memory.bytes());
      for (uint32_t start = 0; origin && start < memory.bytes(); start += memory.element_bytes) {
        if (flags[at + start] != kFlagged) continue;
        if (access.is_global(lane)) {
          report_unwritten(execution, {lane_bit(lane), *origin}, execution.site_of(*op.step),
                           ValueUse::kStore, access.region(lane));
        } else {
          access.mark_unwritten(lane, start, memory.element_bytes, *origin);
        }
      }
    });
    access.announce_request();
    access.announce_access(changed);
  });
}

}  // namespace grader::sim::ops

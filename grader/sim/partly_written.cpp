#include "sim/partly_written.h"

#include "sim/unwritten.h"

namespace grader::sim {
namespace {

// The compiler copies and repacks structs with these, padding and all.
bool only_moves_bits(const Step& step) {
  const Opcode opcode = step.source.opcode;
  return step.spread != Spread::kFromAny || opcode == Opcode::kAnd || opcode == Opcode::kOr ||
         opcode == Opcode::kShl || opcode == Opcode::kShr || opcode == Opcode::kShf ||
         opcode == Opcode::kBfe || opcode == Opcode::kLd;
}

// Setting one bit field leaves the others as unwritten as they were.
LaneMask lanes_with_unset_bits(const Op& op, const Unwritten& input) {
  return input.partly | (op.step->spread == Spread::kClearsField ? input.lanes : 0);
}

}  // namespace

void set_partly_written(Warp& warp, Frame& frame, Slot slot, LaneMask lanes,
                        const PerLane<uint64_t>& bits, const Origin& origin) {
  lanes = lanes_where(lanes, [&](int lane) { return bits[lane] != 0; });
  if (lanes == 0) return;
  Unwritten& row = unwritten_row(warp, frame, slot);
  if (row.lanes == 0) row.origin = origin;
  row.partly |= lanes;
  PerLane<uint64_t>& kept = frame.unset_bits[slot];
  for_each_lane(lanes, [&](int lane) { kept[lane] = bits[lane]; });
}

bool UnsetOutputs::are_possible(const Execution& execution, const Op& op) {
  if (op.compute == nullptr || op.run != nullptr || execution.kernel.has_compare_and_swap)
    return false;
  for (size_t input = 0; input < op.step->inputs.size(); ++input) {
    const Unwritten value = unwritten_in(*execution.frame, op.input(input));
    if ((lanes_with_unset_bits(op, value) & execution.lanes) != 0) return true;
  }
  return false;
}

UnsetOutputs::UnsetOutputs(Execution& execution, const Op& op)
    : execution_(execution), op_(op), outputs_(op.outputs) {
  Frame& frame = *execution.frame;
  for (size_t input = 0; input < op.step->inputs.size(); ++input) {
    const Slot slot = op.input(input);
    const Unwritten value = unwritten_in(frame, slot);
    for_each_lane(lanes_with_unset_bits(op, value) & execution.lanes, [&](int lane) {
      auto& [width, bits] = inputs_[slot];
      width = op.step->inputs[input].width;
      bits[lane] = has_lane(value.partly, lane) ? frame.unset_bits.at(slot)[lane] : UINT64_MAX;
      origin_ = value.origin;
    });
  }
  origin_.computed = origin_.computed || !only_moves_bits(*op.step);
  const std::vector<PerLane<uint64_t>> actual = compute_with_flipped(0);
  for (const uint64_t pattern : {UINT64_MAX, UINT64_MAX / 3}) {
    const std::vector<PerLane<uint64_t>> other = compute_with_flipped(pattern);
    for (size_t output = 0; output < op.outputs; ++output) {
      for (int lane = 0; lane < kLanes; ++lane)
        outputs_[output][lane] |= actual[output][lane] ^ other[output][lane];
    }
  }
}

void UnsetOutputs::flip_inputs(uint64_t pattern) const {
  for (const auto& [slot, unset] : inputs_) {
    std::byte* const row = execution_.files.at<std::byte>(slot);
    for (int lane = 0; lane < kLanes; ++lane) {
      set_lane_value(row, unset.first, lane,
                     lane_value(row, unset.first, lane) ^ (unset.second[lane] & pattern));
    }
  }
}

// Leaves every register as it was.
std::vector<PerLane<uint64_t>> UnsetOutputs::compute_with_flipped(uint64_t pattern) const {
  std::vector<PerLane<uint64_t>> values(op_.outputs);
  const auto swap_outputs = [&] {
    for (size_t output = 0; output < op_.outputs; ++output) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const uint64_t held = lane_value(execution_.files.at<std::byte>(op_.slots[output]),
                                         op_.step->outputs[output].width, lane);
        execution_.set_output(op_, output, lane, std::exchange(values[output][lane], held));
      }
    }
  };
  flip_inputs(pattern);
  for (size_t output = 0; output < op_.outputs; ++output) {
    for (int lane = 0; lane < kLanes; ++lane) {
      values[output][lane] = lane_value(execution_.files.at<std::byte>(op_.slots[output]),
                                        op_.step->outputs[output].width, lane);
    }
  }
  op_.compute(execution_.files, op_.slots, op_.mode);
  swap_outputs();
  flip_inputs(pattern);
  return values;
}

void UnsetOutputs::mark() const {
  Frame& frame = *execution_.frame;
  for (size_t output = 0; output < op_.outputs; ++output) {
    const Slot slot = op_.slots[output];
    const LaneMask lanes = lanes_where(execution_.lanes & ~unwritten_in(frame, slot).lanes,
                                       [&](int lane) { return outputs_[output][lane] != 0; });
    if (op_.step->outputs[output].width == Width::kPredicate) {
      set_unwritten(*execution_.warp, frame, slot, lanes, {lanes, origin_});
    } else {
      set_partly_written(*execution_.warp, frame, slot, lanes, outputs_[output], origin_);
    }
  }
}

}  // namespace grader::sim

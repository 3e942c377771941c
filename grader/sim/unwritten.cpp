#include "sim/unwritten.h"

#include "sim/partly_written.h"

namespace grader::sim {
namespace {

size_t row_of(const Function& function, Slot slot) {
  if (slot < function.predicate_bytes) return slot / sizeof(LaneMask);
  return function.predicate_bytes / sizeof(LaneMask) +
         (slot - function.predicate_bytes) / bytes_of(Width::k32);
}

// The lanes in which each input decides the result, whatever the others hold.
LaneMask deciding_lanes(const Execution& execution, const Op& op, size_t input) {
  const auto predicate = [&](size_t index) {
    return *execution.files.at<LaneMask>(op.input(index));
  };
  const Spread spread = op.step->spread;
  if (spread == Spread::kSelect && input < 2) return input == 0 ? predicate(2) : ~predicate(2);
  if (spread != Spread::kAnd && spread != Spread::kOr) return kAllLanes;
  const LaneMask other_unwritten = unwritten_in(*execution.frame, op.input(1 - input)).lanes;
  return other_unwritten | (spread == Spread::kAnd ? predicate(1 - input) : ~predicate(1 - input));
}

void spread_across_lanes(Execution& execution, const Op& op) {
  constexpr size_t kMostOperands = 32;
  std::array<LaneMask, kMostOperands> inputs{}, outputs{};
  std::optional<Origin> origin;
  for (size_t input = 0; input < op.step->inputs.size(); ++input) {
    const Unwritten value = unwritten_in(*execution.frame, op.input(input));
    inputs.at(input) = value.lanes;
    if (value.lanes != 0 && !origin) origin = value.origin;
  }
  if (origin) {
    op.step->reach(op.mode, inputs.data(), outputs.data());
    origin->computed = true;
    if (origin->site == kNoSite) origin->site = execution.site_of(*op.step);
  }
  for (size_t output = 0; output < op.outputs; ++output) {
    set_unwritten(*execution.warp, *execution.frame, op.slots[output], execution.lanes,
                  {outputs[output], origin.value_or(Origin{})});
  }
}

void spread_whole_values(Execution& execution, const Op& op) {
  const Step& step = *op.step;
  Unwritten result;
  LaneMask in_all = kAllLanes;
  for (size_t input = 0; input < step.inputs.size(); ++input) {
    if (!step.inputs[input].is_register()) continue;
    const Unwritten value = unwritten_in(*execution.frame, op.input(input));
    in_all &= value.lanes;
    if ((value.lanes & execution.lanes) == 0) continue;
    const LaneMask deciding = value.lanes & execution.lanes & deciding_lanes(execution, op, input);
    if (deciding != 0 && result.lanes == 0) result.origin = value.origin;
    result.lanes |= deciding;
  }
  if (step.spread == Spread::kFromAll) result.lanes &= in_all;
  if (step.spread == Spread::kClearsField) result.lanes = 0;
  if (step.spread == Spread::kFromAny) {
    result.origin.computed = true;
    if (result.origin.site == kNoSite) result.origin.site = execution.site_of(step);
  }
  for (size_t output = 0; output < op.outputs; ++output) {
    set_unwritten(*execution.warp, *execution.frame, op.slots[output], execution.lanes, result);
  }
}

}  // namespace

Unwritten unwritten_in(const Frame& frame, Slot slot) {
  if (frame.unwritten.empty() || slot > isa::kSlotOffsetMask) return {};
  return frame.unwritten[row_of(*frame.function, slot)];
}

Unwritten& unwritten_row(Warp& warp, Frame& frame, Slot slot) {
  if (frame.unwritten.empty()) {
    frame.unwritten.resize(row_of(*frame.function, frame.function->frame_bytes));
    warp.holds_unwritten = true;
  }
  return frame.unwritten[row_of(*frame.function, slot)];
}

void set_unwritten(Warp& warp, Frame& frame, Slot slot, LaneMask lanes, const Unwritten& value) {
  const bool any = (value.lanes & lanes) != 0;
  if (frame.unwritten.empty() && !any) return;
  Unwritten& row = unwritten_row(warp, frame, slot);
  row.lanes = (row.lanes & ~lanes) | (value.lanes & lanes);
  row.partly &= ~lanes;
  if (any) row.origin = value.origin;
}

void spread_unwritten(Execution& execution, const Op& op) {
  const Step& step = *op.step;
  if (execution.frame->unwritten.empty() || step.spread == Spread::kMemory) return;
  if (step.reach != nullptr) return spread_across_lanes(execution, op);
  if (!UnsetOutputs::are_possible(execution, op)) return spread_whole_values(execution, op);
  const UnsetOutputs unset(execution, op);
  spread_whole_values(execution, op);
  unset.mark();
}

void report_unwritten(Execution& execution, const Unwritten& value, Site site, ValueUse use,
                      const Region* destination) {
  const Site read_at = value.origin.site != kNoSite ? value.origin.site : site;
  if (!execution.findings.is_new(FindingKind::kUninitialized, read_at)) return;
  const Site used_at = read_at != site ? site : kNoSite;
  const Region* source = value.origin.region;
  execution.findings.add(read_at, used_at,
                         {.cause = value.origin.cause,
                          .actor = execution.thread(first_lane(value.lanes), {}, used_at),
                          .place = source != nullptr ? source->place_of(source->address) : Place{},
                          .use = use,
                          .destination = destination != nullptr ? destination->name : ""});
}

LaneMask require_written(Execution& execution, const Op& op, size_t input, ValueUse use) {
  Unwritten value = unwritten_in(*execution.frame, op.input(input));
  value.lanes = (value.lanes | value.partly) & execution.lanes;
  if (value.lanes != 0) report_unwritten(execution, value, execution.site_of(*op.step), use);
  return value.lanes;
}

}  // namespace grader::sim

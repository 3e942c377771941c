#include "analysis/instruction_weights.h"

#include "sim/ops/ops.h"
#include "support/ranges.h"

namespace grader::analysis {
namespace {

using ptx::Opcode;

uint64_t fence_weight(bool block_scope, bool system_scope) {
  if (block_scope) return 8;
  return system_scope ? 512 : 128;
}

uint64_t weight_of(const sim::Step& step) {
  const sim::SourceInstruction& source = step.source;
  if (step.work.is_routine) return step.work.float_bits == 64 ? 24 : 8;
  if (step.work.float_bits == 64 && !step.work.tensor) return 2;
  if (source.opcode == Opcode::kCvt && includes(source.types, isa::Type::kF64)) return 8;
  if (source.opcode == Opcode::kMembar || source.opcode == Opcode::kFence)
    return step.run != sim::ops::fence ? 1 : fence_weight(step.mode != 0, source.system_scope);
  if (step.memory && step.memory->space != MemorySpace::kShared) {
    if (step.memory->releases) return fence_weight(step.memory->block_scope, source.system_scope);
    return step.memory->bypasses_l1 && !step.memory->may_spin ? 8 : 1;
  }
  const bool divides = source.opcode == Opcode::kDiv || source.opcode == Opcode::kRem;
  if (!divides || !isa::is_integer(source.types[0]) || step.inputs.empty() ||
      !step.inputs.back().is_register())
    return 1;
  return isa::bits_of(source.types[0]) == 64 ? 64 : 16;
}

// Shared memory has no floating-point addition, so that is a compare-and-swap too.
bool goes_lane_by_lane(const sim::Step& step) {
  return step.memory && step.memory->space == MemorySpace::kShared &&
         (step.memory->compares ||
          (step.memory->accumulates && !isa::is_integer(step.source.types[0])));
}

}  // namespace

uint64_t expansion_of(const sim::Step& step, const sim::BlockRuns& runs) {
  if (goes_lane_by_lane(step)) return 2 * runs.lanes;
  // A warp starts these one lane at a time.
  if (step.run == sim::ops::bulk_copy || step.run == sim::ops::tensor_copy) return 16 * runs.lanes;
  return step.counts_as_instruction ? (weight_of(step) - 1) * runs.warps : 0;
}

}  // namespace grader::analysis

#include "sim/decode/low_bits.h"

#include <algorithm>
#include <bit>

#include "sim/addresses.h"

namespace grader::sim {
namespace {

constexpr uint32_t kMostBits = 16;

LowBits known(uint32_t count, uint32_t value) {
  count = std::min(count, kMostBits);
  return {count, value & ((1U << count) - 1)};
}

uint32_t zeros(LowBits bits) {
  return std::min<uint32_t>(bits.count, std::countr_zero(bits.value));
}

LowBits common(LowBits a, LowBits b) {
  return known(
      std::min({a.count, b.count, static_cast<uint32_t>(std::countr_zero(a.value ^ b.value))}),
      a.value);
}

LowBits sum(LowBits a, LowBits b) { return known(std::min(a.count, b.count), a.value + b.value); }

LowBits product(LowBits a, LowBits b) {
  return known(std::min(a.count + zeros(b), b.count + zeros(a)), a.value * b.value);
}

LowBits masked(LowBits a, LowBits b) {
  const auto mask = [](LowBits bits) { return (1U << bits.count) - 1; };
  const uint32_t decided = (mask(a) & mask(b)) | (mask(a) & ~a.value) | (mask(b) & ~b.value);
  return known(std::countr_one(decided), a.value & b.value);
}

}  // namespace

uint64_t packed_constant(const Function& function, uint64_t constant) {
  const auto found = function.packed_shared.find(nearest_shared_variable(constant));
  if (found == function.packed_shared.end()) return constant;
  return constant - shared_address(found->first) + found->second;
}

LowBitsAnalysis::LowBitsAnalysis(const Function& function, const std::set<const Step*>& ignored)
    : function_(function), registers_(function.registers.size()) {
  for (const Value& parameter : function.parameters) registers_[parameter.bits] = LowBits{};
  for (const uint32_t reg : function.unset_registers) registers_[reg] = LowBits{};
  const auto is_unmet = [&](const Value& input) {
    return input.is_register() && !registers_[input.bits];
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const Step& step : function.steps) {
      if (ignored.contains(&step)) continue;
      const bool computes = step.compute != nullptr && step.outputs.size() == 1;
      if (computes && std::ranges::any_of(step.inputs, is_unmet)) continue;
      const LowBits result = computes ? result_of(step) : LowBits{};
      for (const Value& output : step.outputs) {
        std::optional<LowBits>& held = registers_[output.bits];
        const LowBits merged = held ? common(*held, result) : result;
        changed = changed || held != merged;
        held = merged;
      }
    }
  }
}

LowBits LowBitsAnalysis::of(const Value& value) const {
  if (value.is_constant()) return known(kMostBits, packed_constant(function_, value.bits));
  return value.is_register() ? registers_[value.bits].value_or(LowBits{}) : LowBits{};
}

LowBits LowBitsAnalysis::result_of(const Step& step) const {
  const Opcode opcode = step.source.opcode;
  const auto in = [&](size_t index) {
    return index < step.inputs.size() ? of(step.inputs[index]) : LowBits{};
  };
  if (step.spread == Spread::kCopy && step.inputs.size() == 1)
    return known(std::min(in(0).count, 8U), in(0).value);
  if (isa::is_float(step.source.types[0]) || step.source.high_or_saturating) return {};
  if (opcode == Opcode::kAdd || opcode == Opcode::kCvta) return sum(in(0), in(1));
  if (opcode == Opcode::kSub) return sum(in(0), known(in(1).count, -in(1).value));
  if (opcode == Opcode::kNeg) return known(in(0).count, -in(0).value);
  if (opcode == Opcode::kNot) return known(in(0).count, ~in(0).value);
  if (opcode == Opcode::kMul) return product(in(0), in(1));
  if (opcode == Opcode::kMad) return sum(product(in(0), in(1)), in(2));
  if (opcode == Opcode::kAnd) return masked(in(0), in(1));
  if (opcode == Opcode::kOr)
    return known(std::min(in(0).count, in(1).count), in(0).value | in(1).value);
  if (opcode == Opcode::kXor)
    return known(std::min(in(0).count, in(1).count), in(0).value ^ in(1).value);
  if (opcode == Opcode::kSelp || opcode == Opcode::kMin || opcode == Opcode::kMax)
    return common(in(0), in(1));
  if (opcode != Opcode::kShl && opcode != Opcode::kShr) return {};
  if (!step.inputs[1].is_constant()) return known(opcode == Opcode::kShl ? zeros(in(0)) : 0, 0);
  const uint32_t shift = std::min(in(1).value, kMostBits);
  if (opcode == Opcode::kShl) return known(in(0).count + shift, in(0).value << shift);
  return known(in(0).count - std::min(shift, in(0).count), in(0).value >> shift);
}

}  // namespace grader::sim

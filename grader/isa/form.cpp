#include "isa/form.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace grader::isa {
namespace {

constexpr size_t kMostModifiers = 63;

Type type_named(std::string_view word) {
  using enum Type;
  static constexpr std::pair<std::string_view, Type> kNames[] = {
      {"s32", kS32},   {"f32", kF32},     {"s64", kS64},       {"u32", kU32},       {"u64", kU64},
      {"b32", kU32},   {"b64", kU64},     {"f64", kF64},       {"pred", kPred},     {"u16", kU16},
      {"s16", kS16},   {"b16", kU16},     {"u8", kU8},         {"s8", kS8},         {"b8", kU8},
      {"f16", kF16},   {"f16x2", kF16x2}, {"bf16", kBf16},     {"bf16x2", kBf16x2}, {"tf32", kTf32},
      {"e4m3", kE4m3}, {"e5m2", kE5m2},   {"e4m3x2", kE4m3x2}, {"e5m2x2", kE5m2x2}, {"b1", kB1},
      {"u4", kU4},     {"s4", kS4},       {"b128", kB128}};
  for (const auto& [name, type] : kNames) {
    if (name == word) return type;
  }
  return kNone;
}

size_t values_of(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::kList ? operand.parts.size() : 1;
}

}  // namespace

Form::Form(const ptx::Instruction& instruction) : instruction_(&instruction) {
  size_t type_count = 0;
  for (size_t i = 0; i < instruction.modifiers.size(); ++i) {
    const Type type = type_named(instruction.modifiers[i]);
    if (type != Type::kNone && type_count < types_.size()) {
      types_[type_count++] = type;
    } else {
      untaken_ |= uint64_t{1} << std::min(i, kMostModifiers);
    }
  }
}

size_t Form::values_in(size_t operand) const {
  return operand < instruction_->operands.size() ? values_of(instruction_->operands[operand]) : 0;
}

size_t Form::value_count() const {
  size_t count = 0;
  for (const ptx::Operand& operand : instruction_->operands) count += values_of(operand);
  return count;
}

template <class Matches>
std::string_view Form::take_first(Matches matches) {
  for (uint64_t rest = untaken_; rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    const std::string_view modifier = instruction_->modifiers[index];
    if (!matches(modifier)) continue;
    untaken_ &= ~(uint64_t{1} << index);
    return modifier;
  }
  return {};
}

bool Form::take(std::string_view modifier) { return take_one_of({modifier}).has_value(); }

std::optional<uint32_t> Form::take_one_of(std::initializer_list<std::string_view> choices) {
  const auto find = [&](std::string_view word) {
    return std::find(choices.begin(), choices.end(), word);
  };
  const std::string_view taken =
      take_first([&](std::string_view word) { return find(word) != choices.end(); });
  if (taken.empty()) return std::nullopt;
  return find(taken) - choices.begin();
}

std::string_view Form::take_starting(std::string_view prefix) {
  return take_first([&](std::string_view word) { return word.starts_with(prefix); });
}

}  // namespace grader::isa

// An instruction's modifiers, to be ticked off one by one: any left over is not implemented.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "isa/type.h"
#include "ptx/module.h"

namespace grader::isa {

using ptx::Opcode;

enum class Rounding : uint8_t { kNearestEven, kTowardZero, kDown, kUp, kNearestAway };

class Form {
 public:
  explicit Form(const ptx::Instruction& instruction);

  [[nodiscard]] bool is(Opcode opcode) const { return instruction_->opcode == opcode; }
  [[nodiscard]] std::string_view name() const { return instruction_->name; }
  [[nodiscard]] const ptx::Instruction& instruction() const { return *instruction_; }
  // Types in the order written; kNone past the last.
  [[nodiscard]] Type type(size_t index = 0) const { return types_.at(index); }
  // The values that an operand holds: 1, the length of a list, or 0 past the last.
  [[nodiscard]] size_t values_in(size_t operand) const;
  [[nodiscard]] size_t value_count() const;

  bool take(std::string_view modifier);
  // Of `choices`, the index of the one written first.
  std::optional<uint32_t> take_one_of(std::initializer_list<std::string_view> choices);
  // The first modifier that starts so; empty without.
  std::string_view take_starting(std::string_view prefix);
  [[nodiscard]] bool all_taken() const { return untaken_ == 0; }

 private:
  template <class Matches>
  std::string_view take_first(Matches matches);

  const ptx::Instruction* instruction_;
  std::array<Type, 4> types_{};
  uint64_t untaken_ = 0;  // A bit for each modifier.
};

}  // namespace grader::isa

#include "isa/semantics.h"

#include <algorithm>

#include "isa/families.h"

namespace grader::isa {
namespace {

// As in the %r1.b0 of a video instruction, which no intrinsic emits.
bool selects_part(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::kRegister && !operand.name.empty();
}

size_t written_operands(const Semantics& semantics) {
  return semantics.outputs.size() + semantics.inputs.size() - (semantics.reads_carry ? 1 : 0) -
         (semantics.writes_carry ? 1 : 0);
}

}  // namespace

std::optional<Semantics> semantics_of(const ptx::Instruction& instruction) {
  if (std::ranges::any_of(instruction.operands, selects_part)) {
    return std::nullopt;
  }
  const Form written(instruction);
  for (const auto family :
       {move_semantics, integer_semantics, float_semantics, compare_semantics, convert_semantics,
        bit_semantics, approximate_semantics, half_semantics, extended_integer_semantics,
        packed_integer_semantics, tensor_semantics}) {
    Form form = written;
    Semantics semantics = family(form);
    if (semantics.compute != nullptr && form.all_taken() &&
        written_operands(semantics) == form.value_count()) {
      return semantics;
    }
  }
  return std::nullopt;
}

}  // namespace grader::isa

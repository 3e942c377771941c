// The families of instructions. Each answers with a null `compute` for what is not its own.
#pragma once

#include "isa/form.h"
#include "isa/semantics.h"

namespace grader::isa {

using enum ptx::Opcode;

Semantics move_semantics(Form& form);
Semantics integer_semantics(Form& form);
Semantics extended_integer_semantics(Form& form);
Semantics packed_integer_semantics(Form& form);
Semantics bit_semantics(Form& form);
Semantics compare_semantics(Form& form);
Semantics convert_semantics(Form& form);
Semantics float_semantics(Form& form);
Semantics half_semantics(Form& form);
Semantics approximate_semantics(Form& form);
Semantics tensor_semantics(Form& form);

}  // namespace grader::isa

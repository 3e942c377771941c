// PTX copies every argument and special register into a register before it uses it.
#include <optional>

#include "sim/decode/decode.h"

namespace grader::sim {

void bypass_copies(Function& function) {
  const RegisterUses uses(function);
  std::vector<std::optional<Value>> originals(function.registers.size());
  std::vector<bool> set_by_caller(function.registers.size());
  for (const Value& parameter : function.parameters) set_by_caller[parameter.bits] = true;
  const auto bypass = [&](Step& step) {
    for (Value& input : step.inputs) {
      if (input.is_register()) input = originals[input.bits].value_or(input);
    }
  };
  // Only in the code that every thread runs first can a lone write be known to precede every read.
  bool at_entry = true;
  for (Step& step : function.steps) {
    at_entry = at_entry && step.targets.empty();
    bypass(step);
    if (step.spread != Spread::kCopy || step.inputs.size() != 1 || step.outputs.size() != 1)
      continue;
    if (step.source.opcode == Opcode::kCvt)
      continue;  // It cuts or extends within a lane's 32 bits.
    const Value &from = step.inputs[0], &to = step.outputs[0];
    const bool may_be_skipped =
        !at_entry && (from.is_constant() || from.kind == Value::Kind::kSymbol);
    if (from.is_register() || from.width != to.width || may_be_skipped) continue;
    if (uses.writers[to.bits].size() != 1 || set_by_caller[to.bits]) continue;
    originals[to.bits] = from;
    step.elided = true;
  }
  for (Step& step : function.steps) bypass(step);
}

}  // namespace grader::sim

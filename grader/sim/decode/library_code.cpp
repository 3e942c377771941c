// Code that the compiler adds under the user's own line, and that the counts must leave out.
#include <algorithm>

#include "sim/decode/decode.h"

namespace grader::sim {
namespace {

bool tests_high_words(const RegisterUses& uses, const Step& branch) {
  const Step* test = uses.only_writer(branch.inputs[0], Opcode::kSetp);
  const Step* mask = test != nullptr ? uses.only_writer(test->inputs[0], Opcode::kAnd) : nullptr;
  return mask != nullptr && mask->inputs.back().bits == 0xffffffff00000000;
}

bool is_division(const Step& step, int bits) {
  return (step.source.opcode == Opcode::kDiv || step.source.opcode == Opcode::kRem) &&
         isa::is_integer(step.source.types[0]) && isa::bits_of(step.source.types[0]) == bits;
}

}  // namespace

void mark_division_shortcuts(Function& function) {
  const RegisterUses uses(function);
  for (uint32_t block = 0; block < function.blocks.size(); ++block) {
    Step& branch = function.steps[function.blocks[block].end_step - 1];
    if (branch.flow != Flow::kBranch || !tests_high_words(uses, branch)) continue;
    bool narrow = false, wide = false;
    for (const uint32_t index : controlled_blocks(function, block)) {
      for (const Step& step : function.steps_of(function.blocks[index])) {
        narrow = narrow || is_division(step, 32);
        wide = wide || is_division(step, 64);
      }
    }
    branch.in_library = branch.in_library || (narrow && wide);
  }
}

void mark_printf_arguments(Function& function) {
  std::vector<Step*> local_stores;
  for (Step& step : function.steps) {
    if (step.flow != Flow::kNext) local_stores.clear();
    if (step.memory && step.memory->kind == AccessKind::kStore &&
        step.memory->space.value_or(MemorySpace::kLocal) == MemorySpace::kLocal) {
      local_stores.push_back(&step);
    }
    if (step.source.opcode != Opcode::kCall || step.run == nullptr) continue;
    for (Step* store : local_stores) {
      if (store->site == step.site) store->memory->counted = false;
    }
  }
}

}  // namespace grader::sim

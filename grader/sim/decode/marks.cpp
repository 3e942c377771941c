// Finds the tests and marks of `if (level[v] < 0) level[v] = step;`. See analysis/race_report.h.
#include <algorithm>
#include <deque>
#include <utility>

#include "sim/decode/decode.h"

namespace grader::sim {
namespace {

// By register: whether it depends on the thread's or the block's index.
std::vector<bool> varying_registers(const Function& function) {
  std::vector<bool> varying(function.registers.size());
  const auto varies = [&](const Value& value) {
    return value.kind == Value::Kind::kSpecial || (value.is_register() && varying[value.bits]);
  };
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Step& step : function.steps) {
      if (step.elided || std::ranges::none_of(step.inputs, varies)) continue;
      for (const Value& output : step.outputs) {
        grew = grew || !varying[output.bits];
        varying[output.bits] = true;
      }
    }
  }
  return varying;
}

// The plain loads that `value` is made of, with nothing else that varies between threads.
std::vector<Step*> tested_loads(const RegisterUses& uses, const std::vector<bool>& varying,
                                const Value& value) {
  constexpr int kDeepest = 8;
  const auto varies = [&](const Value& input) {
    return input.is_register() && varying[input.bits];
  };
  std::vector<Step*> loads;
  std::set<uint64_t> followed;
  for (std::deque<std::pair<Value, int>> waiting = {{value, 0}}; !waiting.empty();
       waiting.pop_front()) {
    const auto [part, depth] = waiting.front();
    if (!part.is_register() || depth == kDeepest || !followed.insert(part.bits).second) continue;
    for (const uint32_t index : uses.writers[part.bits]) {
      Step& step = uses.steps[index];
      if (step.memory) {
        if (step.memory->kind == AccessKind::kLoad && !step.memory->communicates())
          loads.push_back(&step);
        continue;
      }
      const bool joins_tests = !step.inputs.empty() && step.inputs[0].width == Width::kPredicate;
      const auto varying_inputs = std::ranges::count_if(step.inputs, varies);
      for (const Value& input : step.inputs) {
        if (joins_tests || varying_inputs == 0 || (varying_inputs == 1 && varies(input)))
          waiting.emplace_back(input, depth + 1);
      }
    }
  }
  return loads;
}

// False where something computed from it is stored back, as in `if (n[i] < 5) ++n[i];`.
bool is_only_tested(const RegisterUses& uses, const Step& load) {
  return std::ranges::none_of(uses.steps_fed_by(load), [&](uint32_t index) {
    const Step& reader = uses.steps[index];
    return reader.memory && reader.memory->kind != AccessKind::kLoad &&
           reader.inputs[0] == load.inputs[0];
  });
}

}  // namespace

void find_marks(Function& function) {
  const RegisterUses uses(function);
  const std::vector<bool> varying = varying_registers(function);
  for (uint32_t block = 0; block < function.blocks.size(); ++block) {
    if (function.blocks[block].flow != Flow::kBranch) continue;
    std::vector<Step*> loads =
        tested_loads(uses, varying, function.steps[function.blocks[block].end_step - 1].inputs[0]);
    std::erase_if(loads, [&](const Step* load) {
      return !load->memory->tests_mark && !is_only_tested(uses, *load);
    });
    if (loads.empty()) continue;
    for (Step* load : loads) load->memory->tests_mark = true;
    for (const uint32_t guarded : guarded_blocks(function, block)) {
      for (Step& step : function.steps_of(function.blocks[guarded])) {
        if (step.memory && step.memory->kind == AccessKind::kStore) step.memory->marks = true;
      }
    }
  }
}

}  // namespace grader::sim

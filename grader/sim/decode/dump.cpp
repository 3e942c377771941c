// A decoded function as text, for reading what a pass has done and for the passes' tests.
#include <fmt/format.h>

#include <array>

#include "sim/decode/decode.h"
#include "sim/ops/ops.h"
#include "support/text.h"

namespace grader::sim {
namespace {

std::string marks_text(std::initializer_list<std::pair<bool, std::string>> marks) {
  std::string text;
  for (const auto& [holds, mark] : marks) text += holds ? " " + mark : "";
  return text;
}

std::string value_text(const Value& value) {
  switch (value.kind) {
    case Value::Kind::kRegister:
      return fmt::format("{}{}", value.width == Width::kPredicate ? 'p' : 'r', value.bits);
    case Value::Kind::kSpecial:
      return fmt::format("special{}", (value.bits & isa::kSlotOffsetMask) / bytes_of(Width::k32));
    case Value::Kind::kArgument:
      return fmt::format("argument+{}", value.bits);
    case Value::Kind::kSymbol:
      return fmt::format("symbol{}+{}", value.symbol, value.bits);
    default:
      return value.bits > 0xffff ? fmt::format("{:#x}", value.bits) : std::to_string(value.bits);
  }
}

// Once they have slots, registers show their place in the frame: "r3@128".
std::string values_text(const std::vector<Value>& values, const Slot* slots) {
  std::vector<std::string> texts;
  for (size_t index = 0; index < values.size(); ++index) {
    const bool placed = slots != nullptr && values[index].is_register();
    texts.push_back(value_text(values[index]) + (placed ? fmt::format("@{}", slots[index]) : ""));
  }
  return join(texts, ", ");
}

std::string memory_text(const MemoryOp& memory) {
  constexpr std::array kSpaces = {"global", "shared", "local", "constant", "texture"};
  return fmt::format(" [#{} {}{:+} {}x{}]", memory.index,
                     memory.space ? kSpaces.at(static_cast<size_t>(*memory.space)) : "generic",
                     memory.offset, memory.elements, memory.element_bytes) +
         marks_text(
             {{!memory.counted, "uncounted"},
              {memory.speculative, "speculative"},
              {memory.polls, "polls"},
              {memory.may_spin, "may-spin"},
              {memory.rewrites, "rewrites"},
              {memory.tests_mark, "tests-mark"},
              {memory.marks, "marks"},
              {memory.in_aggregate, "aggregate"},
              {memory.twin != memory.index, fmt::format("twin #{}", memory.twin)},
              {memory.series != nullptr,
               fmt::format("series #{}{:+}", memory.series_first, memory.distance)},
              {memory.widened_bytes != 0, fmt::format("widened to {}", memory.widened_bytes)}});
}

std::string step_text(const Step& step, const Op* op) {
  constexpr std::array kFlows = {"",       "jump", "branch",  "switch",    "call",
                                 "return", "exit", "barrier", "collective"};
  std::string text = step.flow != Flow::kNext ? kFlows.at(static_cast<size_t>(step.flow))
                                              : std::string(name_of(step.source.opcode));
  if (step.run == ops::probe_load) text = "probe";
  if (!step.outputs.empty())
    text = values_text(step.outputs, op != nullptr ? op->slots : nullptr) + " = " + text;
  if (!step.inputs.empty())
    text += " " + values_text(step.inputs, op != nullptr ? op->slots + op->outputs : nullptr);
  for (const uint32_t target : step.targets) text += fmt::format(" -> {}", target);
  if (step.memory) text += memory_text(*step.memory);
  return text + marks_text({{step.negated, "negated"},
                            {step.elided, "elided"},
                            {step.in_library && step.source.has_line, "library"},
                            {step.spread == Spread::kClearsField, "clears-field"},
                            {step.fate == Fate::kDropped, "dropped"},
                            {step.fate == Fate::kReturned, "returned"},
                            {!step.missing.empty(), "lacks " + step.missing}});
}

std::string block_text(const BasicBlock& block) {
  std::string text;
  for (const uint32_t successor : block.successors) text += fmt::format(" -> {}", successor);
  const bool meets = block.successors.size() > 1 && block.reconverges_at != kNoBlock;
  return text + marks_text({{meets, fmt::format("reconverges at {}", block.reconverges_at)},
                            {block.gives_way, "gives-way"},
                            {block.bypassed_barrier != kNoSite, "skips-barrier"}});
}

}  // namespace

std::string dump(const Function& function) {
  std::string text;
  for (const uint32_t reg : function.unset_registers) text += fmt::format("unset r{}\n", reg);
  size_t next_block = 0;
  for (uint32_t index = 0; index < function.steps.size(); ++index) {
    if (next_block < function.blocks.size() && function.blocks[next_block].first_step == index) {
      text += fmt::format("block {}{}\n", next_block, block_text(function.blocks[next_block]));
      ++next_block;
    }
    const Step& step = function.steps[index];
    const Op* op = nullptr;
    if (next_block > 0) {
      for (const Op& it : function.blocks[next_block - 1].ops) op = it.step == &step ? &it : op;
    }
    text += fmt::format("{}: {}\n", index, step_text(step, op));
  }
  return text;
}

}  // namespace grader::sim

// The maths library is inlined with its caller's line, so its branches look like the user's. They
// differ in that they test a floating-point argument, and control only code of the same position.
#include <algorithm>
#include <set>

#include "sim/decode/decode.h"

namespace grader::sim {
namespace {

bool is_float(const SourceInstruction& instruction) {
  return std::ranges::any_of(instruction.types, [](isa::Type type) {
    return type == isa::Type::kF32 || type == isa::Type::kF64;
  });
}

class LibraryFinder {
 public:
  explicit LibraryFinder(Function& function) : function_(function), uses_(function) {}

  void run() {
    for (uint32_t block = 0; block < function_.blocks.size(); ++block) {
      Step& branch = function_.steps[function_.blocks[block].end_step - 1];
      if (branch.flow != Flow::kBranch || branch.in_library) continue;
      std::vector<Step*> controlled;
      for (const uint32_t index : controlled_blocks(function_, block)) {
        for (Step& step : function_.steps_of(function_.blocks[index])) controlled.push_back(&step);
      }
      if (!is_librarys(branch, controlled)) continue;
      branch.in_library = true;
      for (Step* step : controlled) {
        step->in_library = true;
        if (step->memory) step->memory->counted = false;
      }
    }
  }

 private:
  [[nodiscard]] bool is_librarys(const Step& branch, const std::vector<Step*>& controlled) const {
    bool divides_wide = false;
    for (const Step* step : controlled) {
      const SourceInstruction& own = step->source;
      const bool only_moves = step->spread == Spread::kCopy || step->flow == Flow::kJump;
      if (!only_moves && own.has_line && own.position != branch.source.position) return false;
      if (!may_be_librarys(*step)) return false;
      divides_wide |= (own.opcode == Opcode::kDiv || own.opcode == Opcode::kRem) &&
                      own.types[0] == isa::Type::kU32 && controlled.size() < 12 &&
                      tests_high_words(branch);
    }
    return divides_wide || (!controlled.empty() && tests_float_class(branch));
  }

  [[nodiscard]] bool may_be_librarys(const Step& step) const {
    if (step.flow == Flow::kCall) return step.source.calls_maths_helper;
    if (step.flow == Flow::kBarrier || step.flow == Flow::kCollective) return false;
    if (!step.memory || step.memory->space == MemorySpace::kLocal) return true;
    // A table of the library's is reached from a constant address, never from an argument.
    return step.memory->kind == AccessKind::kLoad && step.source.read_only &&
           !depends_on(step.inputs[0], nullptr, [](const Step& from) {
             return from.source.opcode == Opcode::kAdd &&
                    std::ranges::any_of(from.inputs, [](const Value& input) {
                      return input.kind == Value::Kind::kArgument && input.width == Width::k64;
                    });
           });
  }

  // The compiler divides 64-bit numbers in 32 bits where their high words are zero.
  [[nodiscard]] bool tests_high_words(const Step& branch) const {
    return depends_on(branch.inputs[0], &branch.source, [](const Step& from) {
      return from.source.opcode == Opcode::kAnd && from.inputs[1].bits == 0xffffffff00000000;
    });
  }

  // The library asks how large an argument is, or whether it is special. A user asks which of two
  // values is larger, or for a sign.
  [[nodiscard]] bool tests_float_class(const Step& branch) const {
    const Step* test = uses_.only_writer(branch.inputs[0], Opcode::kSetp);
    if (test != nullptr && is_float(test->source) && test->source.compares_order &&
        uses_.only_writer(test->inputs[0], Opcode::kAbs) == nullptr) {
      return false;
    }
    return depends_on(branch.inputs[0], &branch.source, [](const Step& from) {
      return !from.memory && (is_float(from.source) || from.outputs.size() == 2);
    });
  }

  // Looks back through the arithmetic that made `value`: with `within`, only at that position.
  template <class Test>
  bool depends_on(const Value& value, const SourceInstruction* within, Test test) const {
    std::set<uint64_t> seen;
    std::vector<Value> waiting{value};
    while (!waiting.empty()) {
      const Value next = waiting.back();
      waiting.pop_back();
      if (!next.is_register() || !seen.insert(next.bits).second) continue;
      for (const uint32_t index : uses_.writers[next.bits]) {
        const Step& from = function_.steps[index];
        if (from.memory) continue;
        if (within != nullptr && from.source.position != within->position) continue;
        if (test(from)) return true;
        if (within != nullptr || next.width == Width::k64) {
          waiting.insert(waiting.end(), from.inputs.begin(), from.inputs.end());
        }
      }
    }
    return false;
  }

  Function& function_;
  RegisterUses uses_;
};

}  // namespace

void mark_library_code(Function& function) { LibraryFinder(function).run(); }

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

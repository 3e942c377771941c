// What the surrounding code says about an access, so that the checks raise no false alarm on it.
#include <set>

#include "sim/decode/decode.h"
#include "sim/ops/ops.h"
#include "support/ranges.h"

namespace grader::sim {
namespace {

Fate fate_of(const Function& function, const RegisterUses& uses, const Step& step) {
  Fate fate = Fate::kDropped;
  std::set<uint32_t> reached;
  for (std::vector<Value> waiting = step.outputs; !waiting.empty();) {
    const Value value = waiting.back();
    waiting.pop_back();
    for (const uint32_t index : uses.readers[value.bits]) {
      const Step& reader = function.steps[index];
      if (reader.flow == Flow::kReturn) {
        fate = Fate::kReturned;
      } else if (reader.spread != Spread::kCopy && reader.spread != Spread::kFromAll) {
        return Fate::kUsed;
      } else if (reached.insert(index).second) {
        waiting.insert(waiting.end(), reader.outputs.begin(), reader.outputs.end());
      }
    }
  }
  return fate;
}

// An access's address as a register plus a constant, looking through additions of constants.
std::pair<Value, int64_t> base_and_offset(const RegisterUses& uses, const Step& access) {
  constexpr int kMostAdditions = 4;
  Value base = access.inputs[0];
  int64_t offset = access.memory->offset;
  for (int seen = 0; seen < kMostAdditions; ++seen) {
    const Step* sum = uses.only_writer(base, Opcode::kAdd);
    if (sum == nullptr || sum->inputs.size() != 2 || !sum->inputs[1].is_constant()) break;
    offset += static_cast<int32_t>(sum->inputs[1].bits);
    base = sum->inputs[0];
  }
  return {base, offset};
}

// Finds what a volatile load's value decides, and whether it is stored back.
void classify_volatile_load(Function& function, const RegisterUses& uses, uint32_t block,
                            const Step& load, MemoryOp& memory) {
  const std::set<uint32_t> reached = uses.steps_fed_by(load);
  for (const uint32_t index : reached) {
    Step& reader = function.steps[index];
    memory.may_spin |= reader.flow == Flow::kReturn;
    if (reader.memory && reader.memory->kind == AccessKind::kStore && reader.memory->is_volatile)
      reader.memory->rewrites |= base_and_offset(uses, reader) == base_and_offset(uses, load);
  }
  for (uint32_t index = 0; index < function.blocks.size(); ++index) {
    const BasicBlock& deciding = function.blocks[index];
    if (deciding.flow != Flow::kBranch || !reached.contains(deciding.end_step - 1)) continue;
    const bool repeats = includes(controlled_blocks(function, index), block);
    const bool leaves =
        function.blocks[deciding.taken].only_exits || function.blocks[deciding.next].only_exits;
    memory.polls |= repeats || leaves;
    memory.may_spin |= repeats || (leaves && includes(guarded_blocks(function, index), block));
  }
}

bool stores_next_to(const RegisterUses& uses, const Step& a, const Step& b) {
  const auto [a_base, a_offset] = base_and_offset(uses, a);
  const auto [b_base, b_offset] = base_and_offset(uses, b);
  return a_base == b_base && a.source.position == b.source.position &&
         (a_offset + a.memory->bytes() == b_offset || b_offset + b.memory->bytes() == a_offset);
}

// A bit field is set by loading its word, masking the field out, or-ing it in and storing the word.
void mark_bit_field_mask(const RegisterUses& uses, const Step& store) {
  const Step* merge = uses.only_writer(store.inputs[1], Opcode::kOr);
  for (const Value& kept : merge != nullptr ? merge->inputs : std::vector{store.inputs[1]}) {
    Step* mask = uses.only_writer(kept, Opcode::kAnd);
    if (mask == nullptr || !mask->inputs.back().is_constant()) continue;
    const Step* load = uses.only_writer(mask->inputs[0], Opcode::kLd);
    if (load != nullptr && load->memory &&
        base_and_offset(uses, *load) == base_and_offset(uses, store)) {
      mask->spread = Spread::kClearsField;
    }
  }
}

// A step that takes a value only where `guard` holds, or with `negated` where it does not.
struct Selection {
  uint32_t step;
  Value guard;
  bool negated;
};

// The selection that alone consumes the load at `index`, by way of plain arithmetic.
std::optional<Selection> selection_of(const RegisterUses& uses, uint32_t index) {
  while (uses.steps[index].outputs.size() == 1) {
    const Value value = uses.steps[index].outputs[0];
    const std::vector<uint32_t>& readers = uses.readers[value.bits];
    if (readers.empty() || readers.front() != readers.back() || readers[0] <= index) break;
    index = readers[0];
    const Step& reader = uses.steps[index];
    const bool first = reader.inputs[0] == value;
    if (reader.spread == Spread::kSelect && reader.inputs[2] != value && readers.size() == 1) {
      return Selection{index, reader.inputs[2], !first};
    }
    if (reader.spread == Spread::kAnd || reader.spread == Spread::kOr) {
      return Selection{index, reader.inputs[first ? 1 : 0], reader.spread == Spread::kOr};
    }
    if (reader.compute == nullptr) break;
  }
  return {};
}

}  // namespace

void classify_accesses(Function& function) {
  constexpr size_t kNeighbours = 16;
  const RegisterUses uses(function);
  for (uint32_t block = 0; block < function.blocks.size(); ++block) {
    std::vector<Step*> stores;
    for (Step& step : function.steps_of(function.blocks[block])) {
      if (step.flow == Flow::kCall || step.run == ops::atomic)
        step.fate = fate_of(function, uses, step);
      if (!step.memory) continue;
      if (step.memory->kind == AccessKind::kLoad && step.memory->is_volatile)
        classify_volatile_load(function, uses, block, step, *step.memory);
      if (step.memory->kind != AccessKind::kStore) continue;
      if (step.source.opcode == Opcode::kSt) mark_bit_field_mask(uses, step);
      step.memory->in_aggregate = step.memory->elements > 1;
      for (Step* earlier : stores) {
        if (!stores_next_to(uses, *earlier, step)) continue;
        earlier->memory->in_aggregate = step.memory->in_aggregate = true;
      }
      if (stores.size() == kNeighbours) stores.erase(stores.begin());
      stores.push_back(&step);
    }
  }
}

void probe_speculative_loads(Function& function) {
  const RegisterUses uses(function);
  std::vector<Step>& steps = function.steps;
  std::vector<bool> is_target(steps.size());
  for (const Step& step : steps) {
    for (const uint32_t target : step.targets) is_target[target] = true;
  }
  std::vector<std::vector<Step>> probes_before(steps.size());
  for (uint32_t index = 0; index < steps.size(); ++index) {
    Step& load = steps[index];
    if (!load.memory || load.memory->kind != AccessKind::kLoad ||
        load.source.opcode != Opcode::kLd || load.memory->is_volatile || load.memory->is_strong) {
      continue;
    }
    const auto select = selection_of(uses, index);
    if (!select) continue;
    bool same_address = true;
    for (uint32_t between = index; between < select->step; ++between) {
      const Step& step = steps[between];
      same_address = same_address && step.flow == Flow::kNext && !is_target[between + 1] &&
                     !includes(step.outputs, load.inputs[0]);
    }
    if (!same_address) continue;
    probes_before[select->step].push_back({.source = load.source,
                                           .negated = select->negated,
                                           .site = load.site,
                                           .run = ops::probe_load,
                                           .inputs = {load.inputs[0], select->guard},
                                           .memory = load.memory});
    load.memory->speculative = true;
  }

  std::vector<Step> probed;
  std::vector<uint32_t> moved_to;
  for (uint32_t index = 0; index < steps.size(); ++index) {
    moved_to.push_back(probed.size());
    probed.insert(probed.end(), probes_before[index].begin(), probes_before[index].end());
    probed.push_back(std::move(steps[index]));
  }
  for (Step& step : probed) {
    for (uint32_t& target : step.targets) target = moved_to[target];
  }
  steps = std::move(probed);
}

}  // namespace grader::sim

// ptxas joins neighbouring shared loads, or stores, into a wide one where it can prove them
// aligned.
#include <algorithm>
#include <map>
#include <utility>

#include "sim/decode/counted_loop.h"
#include "sim/decode/decode.h"
#include "sim/decode/low_bits.h"
#include "support/ranges.h"

namespace grader::sim {
namespace {

using Steps = std::vector<Step*>;

// An address as a sum: a value that some step computed, and a constant.
struct Address {
  uint64_t base = 0;
  int64_t offset = 0;
};

struct Candidate {
  Step* step;
  int64_t offset;
  LowBits alignment;
  uint32_t iteration = 0;
  bool joined = false;
};

bool is_candidate(const Step& step) {
  if (!step.memory || step.memory->space != MemorySpace::kShared) return false;
  const bool loads = step.source.opcode == Opcode::kLd && !step.outputs.empty();
  return (loads || step.source.opcode == Opcode::kSt) && !step.memory->is_volatile &&
         !step.memory->is_strong && step.memory->element_bytes >= 4;
}

// Within one aligned 16 bytes, or failing that 8. A wide load may fetch one word too many.
void merge_neighbours(std::vector<Candidate> accesses, uint32_t iterations) {
  const auto issue = [&](const Candidate& access, IssuedAccess issued) {
    std::vector<IssuedAccess>& schedule = access.step->memory->issued;
    schedule.resize(iterations, {access.step->memory->bytes(), 0});
    schedule[access.iteration] = issued;
  };
  const bool loads = accesses[0].step->memory->kind == AccessKind::kLoad;
  for (const uint32_t width : {16U, 8U}) {
    std::map<int64_t, std::vector<Candidate*>> windows;
    for (Candidate& access : accesses) {
      if ((1U << access.alignment.count) < width || access.joined) continue;
      windows[access.offset - access.alignment.value % width].push_back(&access);
    }
    const int needed_words = width == 8 ? 2 : loads ? 3 : 4;
    for (const auto& [start, members] : windows) {
      uint32_t words = 0;
      for (const Candidate* access : members)
        words |= ((1U << access->step->memory->bytes() / 4) - 1) << (access->offset - start) / 4;
      if (members.size() < 2 || std::popcount(words) < needed_words) continue;
      for (Candidate* access : members) {
        access->joined = true;
        issue(*access, access == members[0]
                           ? IssuedAccess{width, static_cast<uint32_t>(access->offset - start)}
                           : IssuedAccess{});
      }
    }
  }
}

// The accesses as they stand once the loop is unrolled. `first` describes its first iteration.
std::vector<Candidate> unrolled(const std::vector<Candidate>& accesses, const CountedLoop& loop,
                                const LowBitsAnalysis& first) {
  std::vector<Candidate> copies;
  for (uint32_t iteration = 0; iteration < loop.iterations; ++iteration) {
    for (const Candidate& access : accesses) {
      const int64_t advance = iteration * loop.strides.at(access.step);
      LowBits alignment = first.of(access.step->inputs[0]);
      alignment.value += access.step->memory->offset + advance;
      copies.push_back({access.step, access.offset + advance, alignment, iteration});
    }
  }
  return copies;
}

// Grouped by the value that they are offsets from, with no access of another kind between.
std::vector<std::vector<Candidate>> neighbours(const Function& function, const Steps& steps,
                                               const LowBitsAnalysis& low_bits) {
  std::map<uint64_t, Address> addresses;  // By register, for those that these steps write.
  uint64_t next_base = function.registers.size() + 1;
  const auto address_in = [&](const Value& value) {
    if (value.is_constant())
      return Address{0, static_cast<int32_t>(packed_constant(function, value.bits))};
    if (!value.is_register()) return Address{next_base++, 0};
    return value_at(addresses, value.bits).value_or(Address{value.bits + 1, 0});
  };
  std::vector<std::vector<Candidate>> groups;
  std::map<uint64_t, size_t> open_groups;  // By base.
  AccessKind open_kind = AccessKind::kLoad;
  for (Step* step : steps) {
    if (step->memory &&
        step->memory->space.value_or(MemorySpace::kShared) == MemorySpace::kShared &&
        std::exchange(open_kind, step->memory->kind) != step->memory->kind) {
      open_groups.clear();
    }
    if (is_candidate(*step)) {
      const Address address = address_in(step->inputs[0]);
      LowBits alignment = low_bits.of(step->inputs[0]);
      alignment.value += step->memory->offset;
      const auto [group, is_new] = open_groups.try_emplace(address.base, groups.size());
      if (is_new) groups.emplace_back();
      groups[group->second].push_back({step, address.offset + step->memory->offset, alignment});
    }
    const bool adds_constant = step->compute != nullptr && step->source.opcode == Opcode::kAdd &&
                               step->work.flops == 0 && step->inputs.size() == 2 &&
                               step->inputs[1].is_constant();
    const bool copies = step->spread == Spread::kCopy && step->inputs.size() == 1;
    for (const Value& output : step->outputs) {
      Address address =
          adds_constant || copies ? address_in(step->inputs[0]) : Address{next_base++, 0};
      if (adds_constant) address.offset += address_in(step->inputs[1]).offset;
      addresses[output.bits] = address;
    }
  }
  return groups;
}

// A branch over a little arithmetic becomes predicates, and so does not separate its neighbours.
bool becomes_predicates(const Function& function, uint32_t index) {
  constexpr uint32_t kMostInstructions = 8;
  const BasicBlock& branch = function.blocks[index];
  if (branch.flow != Flow::kBranch || branch.reconverges_at == kNoBlock ||
      branch.reconverges_at <= index)
    return false;
  uint32_t instructions = 0;
  for (const uint32_t inner : controlled_blocks(function, index)) {
    const BasicBlock& block = function.blocks[inner];
    const bool only_computes =
        std::ranges::all_of(block.ops, [](const Op& op) { return op.run == nullptr; });
    if (inner <= index || !only_computes || block.flow != Flow::kNext) return false;
    instructions += block.instructions;
  }
  return instructions <= kMostInstructions;
}

// The steps that always run together with those of block `first`, marking their blocks as taken.
Steps straight_run(Function& function, uint32_t first, std::vector<bool>& taken) {
  const auto arrives_from_elsewhere = [&](uint32_t join, uint32_t branch) {
    const std::vector<uint32_t> inner = controlled_blocks(function, branch);
    for (uint32_t index = 0; index < function.blocks.size(); ++index) {
      const std::vector<uint32_t>& successors = function.blocks[index].successors;
      if (index != branch && !includes(inner, index) && includes(successors, join)) return true;
    }
    return false;
  };
  Steps steps;
  for (uint32_t index = first;; index = function.blocks[index].reconverges_at) {
    const BasicBlock& block = function.blocks[index];
    taken[index] = true;
    for (Step& step : function.steps_of(block)) steps.push_back(&step);
    if (!becomes_predicates(function, index) || arrives_from_elsewhere(block.reconverges_at, index))
      return steps;
  }
}

}  // namespace

void predict_merged_accesses(Function& function) {
  if (std::ranges::none_of(function.steps, is_candidate)) return;
  const LowBitsAnalysis low_bits(function);
  std::vector<bool> taken(function.blocks.size());
  for (uint32_t index = 0; index < function.blocks.size(); ++index) {
    if (taken[index]) continue;
    const auto groups = neighbours(function, straight_run(function, index, taken), low_bits);
    const auto loop =
        groups.empty() ? std::nullopt : unrolled_by_ptxas(function, function.blocks[index]);
    std::optional<LowBitsAnalysis> first_iteration;
    if (loop) first_iteration.emplace(function, loop->increments);
    for (const std::vector<Candidate>& accesses : groups) {
      if (loop && loop->strides.at(accesses[0].step) != 0) {
        merge_neighbours(unrolled(accesses, *loop, *first_iteration), loop->iterations);
      } else {
        merge_neighbours(accesses, 1);
      }
    }
  }
}

}  // namespace grader::sim

#include "sim/decode/block_evidence.h"

#include <algorithm>
#include <cmath>

#include "support/ranges.h"
#include "support/rounding.h"

namespace grader::sim {
namespace {

Witness witness_of(const MachineInstruction& instruction) {
  using enum Opcode;
  const SourceInstruction& source = instruction.step->source;
  const auto is_one_of = [&](std::initializer_list<Opcode> opcodes) {
    return includes(opcodes, source.opcode);
  };
  const auto exactly_if = [](bool holds) { return holds ? Witness::kOneToOne : Witness::kNone; };
  // ptxas repeats and drops accesses of local memory freely.
  if (instruction.is_access_of_step())
    return instruction.space == sass::Space::kLocal ? Witness::kInteger : Witness::kAccess;
  switch (instruction.kind) {
    case sass::Kind::kFloat:
    case sass::Kind::kDouble:
      return exactly_if(is_one_of({kAdd, kSub, kMul, kFma, kMad}) &&
                        !isa::is_integer(source.types[0]));
    case sass::Kind::kSpecialFunction:
      return exactly_if(is_one_of({kEx2, kLg2, kSin, kCos, kTanh}));
    case sass::Kind::kBarrier:
      return exactly_if(is_one_of({kBar, kBarrier}));
    case sass::Kind::kShuffle:
      return exactly_if(is_one_of({kShfl, kRedux}));
    case sass::Kind::kTensor:
    case sass::Kind::kAsyncCopy:
    case sass::Kind::kTexture:
      return Witness::kOneToOne;
    default:
      return instruction.kind != sass::Kind::kControl && !is_one_of({kDiv, kRem, kMov})
                 ? Witness::kInteger
                 : Witness::kNone;
  }
}

// How many of one mnemonic a step becomes.
uint32_t instructions_for(const SourceInstruction& source, Witness witness) {
  if (source.opcode == Opcode::kWmma && witness == Witness::kOneToOne)
    return source.types[0] == isa::Type::kF64 ? 1 : source.types[1] == isa::Type::kTf32 ? 4 : 2;
  return witness == Witness::kInteger && isa::bits_of(source.types[0]) == 64 ? 2 : 1;
}

}  // namespace

void BlockEvidence::add(const MachineInstruction& instruction) {
  const Witness witness = witness_of(instruction);
  if (instruction.is_access_of_step()) issued_.insert(instruction.step);
  if (witness == Witness::kNone) return;
  Appearances& appearances = steps_[witness][instruction.step];
  const uint32_t weight = witness == Witness::kAccess ? instruction.bytes : 1;
  appearances[instruction.region][instruction.mnemonic] += weight;
  guarded_[instruction.region] += instruction.predicated ? 1 : -1;
}

bool BlockEvidence::lies_within(const BlockEvidence& other) const {
  return this == &other || std::ranges::all_of(guarded_, [&](const auto& entry) {
           return other.guarded_.contains(entry.first);
         });
}

void BlockEvidence::note_copies(uint32_t block, bool may_be_unrolled,
                                std::vector<MachineRegion>& regions) {
  const bool exact = !steps_[Witness::kOneToOne].empty();
  const bool accesses = !steps_[Witness::kAccess].empty();
  for (const auto& [region, guarded] : guarded_) {
    uint32_t count = exact      ? median_copies(Witness::kOneToOne, region)
                     : accesses ? copies_by_bytes(region)
                                : median_copies(Witness::kInteger, region);
    if (!may_be_unrolled) count = std::min(count, 1U);
    if (count != 0)
      regions[region].copies.push_back({block, count, guarded > 0, exact || accesses, exact});
  }
}

// The few steps that ptxas hoists out of a loop, or leaves out of some copies, do not sway this.
uint32_t BlockEvidence::median_copies(Witness witness, uint32_t region) {
  std::vector<uint32_t> counts;
  for (const auto& [step, appearances] : steps_[witness]) {
    uint32_t fewest = UINT32_MAX;
    for (const auto& [mnemonic, count] :
         value_at(appearances, region).value_or(Appearances::mapped_type{}))
      fewest = std::min(fewest, count);
    counts.push_back(
        fewest == UINT32_MAX ? 0 : units_to_hold(fewest, instructions_for(step->source, witness)));
  }
  std::ranges::sort(counts);
  return counts.empty() ? 0 : counts[counts.size() / 2];
}

// Joining accesses keeps their bytes. One that was not joined shows the copies even where others
// were hoisted.
uint32_t BlockEvidence::copies_by_bytes(uint32_t region) {
  uint32_t all_bytes = 0, least = 0;
  for (const auto& [step, appearances] : steps_[Witness::kAccess]) {
    uint32_t bytes = 0;
    for (const auto& [mnemonic, count] :
         value_at(appearances, region).value_or(Appearances::mapped_type{}))
      bytes += count;
    all_bytes += bytes;
    if (step->memory->widened_bytes == 0) least = std::max(least, bytes / step->memory->bytes());
  }
  return std::max<uint32_t>(
      least, std::lround(static_cast<double>(all_bytes) / std::max(access_bytes_, 1U)));
}

}  // namespace grader::sim

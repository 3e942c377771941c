#include "isa/general.h"

#include <algorithm>
#include <array>
#include <bit>

namespace grader::isa {
namespace {

constexpr int kMostOutputs = 2;
constexpr int kMostInputs = 4;

using Column = std::array<uint64_t, kLanes>;

// What Semantics::mode holds.
struct Mode {
  uint32_t type : 5, source : 5, variant : 8, ftz : 1, sat : 1;
  // Two bits for each possible operand: 0 when it is absent, else its Width plus one.
  uint32_t widths : 12;

  [[nodiscard]] bool has_operand(int operand) const { return (widths >> (2 * operand) & 3) != 0; }
  [[nodiscard]] Width width_at(int operand) const {
    return static_cast<Width>((widths >> (2 * operand) & 3) - 1);
  }
};

void read(const RegisterFiles& files, Slot slot, Width width, Column& column) {
  if (width == Width::k64) std::copy_n(files.at<uint64_t>(slot), kLanes, column.begin());
  if (width == Width::k32) std::copy_n(files.at<uint32_t>(slot), kLanes, column.begin());
  if (width != Width::kPredicate) return;
  const LaneMask mask = *files.at<LaneMask>(slot);
  for (int lane = 0; lane < kLanes; ++lane) column[lane] = mask >> lane & 1;
}

void write(const RegisterFiles& files, Slot slot, Width width, const Column& column) {
  if (width == Width::k64) std::copy(column.begin(), column.end(), files.at<uint64_t>(slot));
  if (width == Width::k32) std::copy(column.begin(), column.end(), files.at<uint32_t>(slot));
  if (width != Width::kPredicate) return;
  LaneMask mask = 0;
  for (int lane = 0; lane < kLanes; ++lane) mask |= (column[lane] & 1) << lane;
  *files.at<LaneMask>(slot) = mask;
}

}  // namespace

void run_general(Scalar scalar, const RegisterFiles& files, const Slot* slots, uint32_t mode) {
  const auto packed = std::bit_cast<Mode>(mode);
  const Options options{static_cast<Type>(packed.type), static_cast<Type>(packed.source),
                        packed.variant, packed.ftz != 0, packed.sat != 0};
  const Slot* input_slot = slots + (packed.has_operand(1) ? 2 : 1);
  std::array<Column, kMostInputs> in{};
  for (int i = 0; i < kMostInputs; ++i) {
    if (packed.has_operand(kMostOutputs + i)) {
      read(files, *input_slot++, packed.width_at(kMostOutputs + i), in[i]);
    }
  }
  std::array<Column, kMostOutputs> out;
  for (int lane = 0; lane < kLanes; ++lane) {
    const Outputs result = scalar(options, {in[0][lane], in[1][lane], in[2][lane], in[3][lane]});
    out[0][lane] = result.first;
    out[1][lane] = result.second;
  }
  if (is_integer(options.type) && bits_of(options.type) < 32) {
    for (uint64_t& value : out[0]) value = static_cast<uint64_t>(extend(value, options.type));
  }
  for (int i = 0; i < kMostOutputs; ++i) {
    if (packed.has_operand(i)) write(files, slots[i], packed.width_at(i), out[i]);
  }
}

Semantics describe_general(Compute compute, Options options, std::initializer_list<Type> outputs,
                           std::initializer_list<Type> inputs) {
  Semantics semantics{.compute = compute, .signed_result = is_signed(options.type)};
  Mode packed{static_cast<uint32_t>(options.type), static_cast<uint32_t>(options.source),
              options.variant, options.ftz, options.sat};
  const auto add = [&](std::initializer_list<Type> types, int operand, std::vector<Width>& widths) {
    for (const Type type : types) {
      if (type != Type::kNone) {
        widths.push_back(width_of(type));
        packed.widths |= (static_cast<uint32_t>(widths.back()) + 1) << (2 * operand);
      }
      ++operand;
    }
  };
  add(outputs, 0, semantics.outputs);
  add(inputs, kMostOutputs, semantics.inputs);
  if (*outputs.begin() == Type::kNone) return {};
  semantics.mode = std::bit_cast<uint32_t>(packed);
  return semantics;
}

}  // namespace grader::isa

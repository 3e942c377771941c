#include "sim/decode/counted_loop.h"

#include <algorithm>

#include "support/ranges.h"

namespace grader::sim {
namespace {

using Stride = std::optional<int64_t>;
using Strides = std::map<uint64_t, Stride>;  // By register, for those that the loop writes.

int64_t number_in(const Value& constant) { return static_cast<int32_t>(constant.bits); }

bool is_increment(const Step& step) {
  return step.source.opcode == Opcode::kAdd && step.work.flops == 0 && step.inputs.size() == 2 &&
         step.outputs.size() == 1 && step.inputs[0] == step.outputs[0] &&
         step.inputs[1].is_constant();
}

Stride stride_in(const Strides& strides, const Value& value) {
  const auto found = value.is_register() ? strides.find(value.bits) : strides.end();
  return found == strides.end() ? 0 : found->second;
}

Stride stride_after(const Step& step, const Strides& strides) {
  if (step.compute == nullptr) return {};
  std::vector<int64_t> in;
  for (const Value& input : step.inputs) {
    const Stride stride = stride_in(strides, input);
    if (!stride || std::abs(*stride) > INT32_MAX) return {};
    in.push_back(*stride);
  }
  const Opcode opcode = step.source.opcode;
  if (std::ranges::all_of(in, [](int64_t stride) { return stride == 0; })) return 0;
  if (step.spread == Spread::kCopy && in.size() == 1) return in[0];
  if (in.size() < 2 || step.work.flops != 0) return {};
  if (opcode == Opcode::kAdd) return in[0] + in[1];
  if (opcode == Opcode::kSub) return in[0] - in[1];
  if (!step.inputs[1].is_constant()) return {};
  if (opcode == Opcode::kShl) return in[0] * (int64_t{1} << step.inputs[1].bits % 32);
  if (opcode == Opcode::kMul) return in[0] * number_in(step.inputs[1]);
  if (opcode == Opcode::kMad && in.size() == 3) return in[0] * number_in(step.inputs[1]) + in[2];
  return {};
}

// Of a counter that is set once, to a constant, and tested after each increment; otherwise 0.
uint32_t count_iterations(const Function& function, const Step& test) {
  constexpr int64_t kMostUnrolled = 256;
  std::vector<int64_t> starts, steps;
  for (const Step& step : function.steps) {
    if (!includes(step.outputs, test.inputs[0])) continue;
    if (is_increment(step)) {
      steps.push_back(number_in(step.inputs[1]));
    } else if (step.spread == Spread::kCopy && step.inputs[0].is_constant()) {
      starts.push_back(number_in(step.inputs[0]));
    } else {
      return 0;
    }
  }
  if (starts.size() != 1 || steps.size() != 1 || steps[0] == 0) return 0;
  const int64_t distance = number_in(test.inputs[1]) - starts[0];
  const int64_t count = distance / steps[0] + (distance % steps[0] != 0 ? 1 : 0);
  return count > 0 && count <= kMostUnrolled ? count : 0;
}

}  // namespace

std::optional<CountedLoop> unrolled_by_ptxas(const Function& function, const BasicBlock& block) {
  const auto own = static_cast<uint32_t>(&block - function.blocks.data());
  if (block.flow != Flow::kBranch || (block.taken != own && block.next != own)) return {};
  const std::span<const Step> steps = function.steps_of(block);
  const auto test = std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) {
    return !step.outputs.empty() && step.outputs[0] == steps.back().inputs[0];
  });
  if (test == steps.rend() || test->source.opcode != Opcode::kSetp ||
      !test->inputs[1].is_constant()) {
    return {};
  }

  CountedLoop loop{count_iterations(function, *test)};
  if (loop.iterations == 0) return {};
  Strides strides;
  for (const Step& step : steps) {
    if (step.memory && step.memory->kind != AccessKind::kLoad) return {};
    if (step.elided) continue;
    for (const Value& output : step.outputs) {
      const bool counts = is_increment(step) && !strides.contains(output.bits);
      strides[output.bits] = counts ? Stride(number_in(step.inputs[1])) : std::nullopt;
      if (counts) loop.increments.insert(&step);
    }
  }
  for (const Step& step : steps) {
    if (step.memory) loop.strides[&step] = stride_in(strides, step.inputs[0]).value_or(0);
    if (step.elided || loop.increments.contains(&step)) continue;
    const Stride stride = stride_after(step, strides);
    for (const Value& output : step.outputs) strides[output.bits] = stride;
  }
  return loop;
}

}  // namespace grader::sim

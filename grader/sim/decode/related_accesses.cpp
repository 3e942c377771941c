// Accesses of one block that go through one register share the work of locating them.
#include <algorithm>
#include <map>

#include "sim/decode/decode.h"
#include "sim/ops/ops.h"

namespace grader::sim {
namespace {

constexpr size_t kShortestSeries = 3;

bool is_plain_load(const Step& step) {
  return step.memory && step.source.opcode == Opcode::kLd && step.run != ops::probe_load &&
         ops::goes_by_pattern(*step.memory);
}

bool can_be_in_series(const Step& step) {
  return is_plain_load(step) && step.memory->space == MemorySpace::kShared &&
         !step.memory->speculative && step.memory->element_bytes == 4 && !step.outputs.empty() &&
         step.memory->offset == static_cast<int32_t>(step.memory->offset);
}

bool continues(const Step& first, const Step& step) {
  return step.site == first.site && step.memory->elements == first.memory->elements &&
         (step.memory->offset - first.memory->offset) % first.memory->bytes() == 0;
}

void make_series(const std::vector<Step*>& steps) {
  if (steps.size() < kShortestSeries) return;
  const auto series = std::make_shared<LoadSeries>();
  const MemoryOp& first = *steps[0]->memory;
  for (Step* step : steps) {
    const int64_t distance = step->memory->distance = step->memory->offset - first.offset;
    series->lowest = std::min(series->lowest, distance);
    series->highest = std::max(series->highest, distance);
    series->loads.push_back(&*step->memory);
    step->memory->series = series;
    step->memory->series_first = first.index;
    step->run = ops::series_load_of(step == steps[0], step->inputs[0].width);
  }
}

}  // namespace

void find_twin_accesses(Function& function) {
  for (const BasicBlock& block : function.blocks) {
    std::map<Value, const MemoryOp*> through;
    for (Step& step : function.steps_of(block)) {
      if (step.memory) {
        const MemoryOp*& first = through[step.inputs[0]];
        if (first != nullptr && first->bytes() == step.memory->bytes()) {
          step.memory->twin = first->index;
        } else {
          first = &*step.memory;
        }
      }
      for (const Value& output : step.outputs) through.erase(output);
    }
  }
}

void find_load_series(Function& function) {
  for (const BasicBlock& block : function.blocks) {
    std::map<Value, std::vector<Step*>> through;
    const auto close = [&](const Value& address) {
      if (const auto open = through.extract(address)) make_series(open.mapped());
    };
    const auto close_all = [&] {
      while (!through.empty()) close(through.begin()->first);
    };
    for (Step& step : function.steps_of(block)) {
      if (step.elided) continue;
      if (can_be_in_series(step)) {
        const auto open = through.find(step.inputs[0]);
        if (open != through.end() && !continues(*open->second[0], step)) close(step.inputs[0]);
        through[step.inputs[0]].push_back(&step);
      } else if (step.run != nullptr && !is_plain_load(step)) {
        close_all();
      }
      for (const Value& output : step.outputs) close(output);
    }
    close_all();
  }
}

}  // namespace grader::sim

#include "sim/decode/decode.h"

#include <algorithm>
#include <utility>

#include "sim/decode/kernel_builder.h"
#include "sim/ops/ops.h"
#include "support/error.h"
#include "support/ranges.h"

namespace grader::sim {
namespace {

struct Pass {
  enum Builds : uint8_t { kBoth, kOptimised, kDebug };
  std::string_view name;
  void (*run)(Function&);
  Builds builds = kBoth;
};

constexpr Pass kPasses[] = {
    {"bypass_copies", bypass_copies},
    {"probe_speculative_loads", probe_speculative_loads, Pass::kOptimised},
    {"build_blocks", build_blocks},
    {"mark_division_shortcuts", mark_division_shortcuts, Pass::kOptimised},
    {"mark_barrier_bypasses", mark_barrier_bypasses, Pass::kDebug},
    {"mark_printf_arguments", mark_printf_arguments},
    {"classify_accesses", classify_accesses},
    {"find_marks", find_marks},
    {"find_twin_accesses", find_twin_accesses},
    {"find_load_series", find_load_series},
    {"assign_slots", assign_slots},
};

void run_passes(Function& function, bool debug, std::string_view last_pass) {
  for (const Pass& pass : kPasses) {
    if (pass.builds != (debug ? Pass::kOptimised : Pass::kDebug)) pass.run(function);
    if (pass.name == last_pass) return;
  }
}

}  // namespace

RegisterUses::RegisterUses(Function& function)
    : steps(function.steps),
      writers(function.registers.size()),
      readers(function.registers.size()) {
  for (uint32_t index = 0; index < function.steps.size(); ++index) {
    const Step& step = function.steps[index];
    if (step.elided) continue;
    for (const Value& output : step.outputs) writers[output.bits].push_back(index);
    for (const Value& input : step.inputs) {
      if (input.is_register()) readers[input.bits].push_back(index);
    }
  }
}

static bool is_clock(const Step& step) {
  return step.run == ops::clock || step.run == ops::global_timer;
}

// Not every branch on a clock is a wait for it: libcu++'s waits choose by one how long to sleep.
static bool loops_on_clock(Function& function) {
  const RegisterUses uses(function);
  std::set<uint32_t> timed;
  for (const Step& step : function.steps) {
    if (is_clock(step)) timed.merge(uses.steps_fed_by(step));
  }
  for (uint32_t index = 0; index < function.blocks.size(); ++index) {
    const BasicBlock& block = function.blocks[index];
    if (block.flow == Flow::kBranch && timed.contains(block.end_step - 1) &&
        includes(controlled_blocks(function, index), index))
      return true;
  }
  return false;
}

Step* RegisterUses::only_writer(const Value& value, Opcode opcode) const {
  if (!value.is_register() || writers[value.bits].size() != 1) return nullptr;
  Step& step = steps[writers[value.bits][0]];
  return step.source.opcode == opcode && !step.inputs.empty() ? &step : nullptr;
}

std::set<uint32_t> RegisterUses::steps_fed_by(const Step& step) const {
  std::set<uint32_t> reached;
  std::vector<bool> followed(readers.size());
  for (std::vector<Value> waiting = step.outputs; !waiting.empty();) {
    const uint64_t number = waiting.back().bits;
    waiting.pop_back();
    if (followed[number]) continue;
    followed[number] = true;
    for (const uint32_t index : readers[number]) {
      const Step& reader = steps[index];
      if (reached.insert(index).second && !reader.memory)
        waiting.insert(waiting.end(), reader.outputs.begin(), reader.outputs.end());
    }
  }
  return reached;
}

Kernel decode_kernel(const Module& module, const std::string& name, std::string_view last_pass) {
  const std::vector<ptx::Function>& sources = module.source().functions;
  const std::optional<uint32_t> entry = module.function_number(name);
  if (!entry || !sources[*entry].is_kernel || !sources[*entry].defined) {
    throw Error("the module has no kernel " + function_name(name));
  }
  KernelBuilder builder(module, sources[*entry]);
  Kernel& kernel = builder.kernel();
  kernel.by_address.resize(sources.size());
  std::vector<Function*> functions;
  for (const ptx::Function* source : builder.functions()) {
    auto function = std::make_unique<Function>(lower(*source, builder));
    if (last_pass != "lower") run_passes(*function, module.source().debug, last_pass);
    kernel.reads_clock = kernel.reads_clock || std::ranges::any_of(function->steps, is_clock);
    kernel.waits_for_clock =
        kernel.waits_for_clock || (kernel.reads_clock && loops_on_clock(*function));
    function->number = kernel.functions.size();
    function->first_block = kernel.basic_blocks;
    kernel.basic_blocks += function->blocks.size();
    kernel.by_address[source - sources.data()] = function.get();
    functions.push_back(function.get());
    kernel.functions.push_back(std::move(function));
  }
  if (last_pass.empty()) kernel.machine_code = match_machine_code(functions, module.cubins());
  return std::move(kernel);
}

}  // namespace grader::sim

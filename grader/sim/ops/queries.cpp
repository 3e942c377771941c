// Instructions that ask about the running warp, or stop it.
#include "sim/addresses.h"
#include "sim/execution.h"
#include "sim/ops/ops.h"

namespace grader::sim::ops {

void active_mask(Execution& execution, const Op& op) {
  broadcast(execution.files.at<std::byte>(op.slots[0]), Width::k32, execution.lanes);
}

namespace {

void show_time(Execution& execution, const Op& op, double ticks_per_microsecond) {
  const auto [start, megahertz, per_instruction] = execution.clock;
  const double cycles = static_cast<double>(execution.warp->clock() - op.mode) * per_instruction;
  broadcast(execution.files.at<std::byte>(op.slots[0]), op.step->outputs[0].width,
            static_cast<uint64_t>(start * ticks_per_microsecond) +
                static_cast<uint64_t>(cycles * (ticks_per_microsecond / megahertz)));
}

}  // namespace

void clock(Execution& execution, const Op& op) {
  show_time(execution, op, execution.clock.megahertz);
}

void global_timer(Execution& execution, const Op& op) { show_time(execution, op, 1000); }

void is_in_space(Execution& execution, const Op& op) {
  const auto space_of = [&](uint64_t address) {
    if (in_window(address, kSharedWindow)) return ptx::Space::kShared;
    if (in_window(address, kLocalWindow)) return ptx::Space::kLocal;
    const Region* buffer = execution.memory.nearest(address);
    if (buffer == &execution.module.symbol(kParameterBuffer)) return ptx::Space::kParam;
    const bool constant = buffer != nullptr && buffer->space == MemorySpace::kConstant;
    return constant ? ptx::Space::kConstant : ptx::Space::kGlobal;
  };
  const auto asked = static_cast<ptx::Space>(op.mode);
  *execution.files.at<LaneMask>(op.slots[0]) = lanes_where(execution.lanes, [&](int lane) {
    const ptx::Space space = space_of(execution.input(op, 0, lane));
    // The kernel's parameters have their window inside that of global memory.
    return space == asked || (space == ptx::Space::kParam && asked == ptx::Space::kGlobal);
  });
}

void trap(Execution& execution, const Op& op) {
  const bool may_sync_grid = op.step->in_library && !execution.launch.cooperative;
  execution.stop(LaunchEnd::kTrap, op, first_lane(execution.lanes),
                 {may_sync_grid ? Cause::kTrapInLibrary : Cause::kTrap});
}

void unsupported(Execution& execution, const Op& op) {
  const Step& step = *op.step;
  const bool is_function = step.source.opcode == Opcode::kCall && !step.source.calls_pointer;
  execution.stop(LaunchEnd::kUnsupported, op, first_lane(execution.lanes),
                 {.cause = is_function ? Cause::kUnknownDeviceFunction : Cause::kUnknownInstruction,
                  .name = step.missing});
}

}  // namespace grader::sim::ops

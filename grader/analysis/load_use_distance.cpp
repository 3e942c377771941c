#include "analysis/load_use_distance.h"

#include "sim/ops/ops.h"

namespace grader::analysis {

void LoadUseDistance::note_use(uint64_t issued, uint64_t now) {
  ++loads_;
  distance_ += now - issued;
}

void LoadUseDistance::await_copies(InFlight& loads, size_t end, uint64_t now) {
  while (loads.awaited_copies < end) note_use(loads.copies[loads.awaited_copies++], now);
}

void LoadUseDistance::follow_async(const sim::Step& step, InFlight& loads, uint64_t now) {
  namespace ops = sim::ops;
  auto& ends = loads.group_ends;
  if (step.run == ops::async_copy) loads.copies.push_back(now);
  if (step.run == ops::async_commit) ends.push_back(loads.copies.size());
  if (step.run == ops::async_wait && ends.size() > step.mode)
    await_copies(loads, ends[ends.size() - 1 - step.mode], now);
  if (step.run == ops::mbarrier_arrive || step.run == ops::mbarrier_test ||
      step.run == ops::bulk_copy || step.run == ops::tensor_copy)
    loads.moments[&step] = {now, loads.copies.size()};
}

void LoadUseDistance::on_copies_signal(const sim::Warp& warp, const sim::Step& step,
                                       uint64_t barrier, uint64_t phase) {
  InFlight& loads = warps_[warp.index];
  const auto moment = loads.moments.find(&step);
  if (moment == loads.moments.end()) return;
  loads.signals.push_back({barrier, phase, moment->second, step.run != sim::ops::mbarrier_arrive});
}

void LoadUseDistance::on_phase_seen(const sim::Warp& warp, const sim::Step& step, uint64_t barrier,
                                    uint64_t ended_phases) {
  InFlight& loads = warps_[warp.index];
  const auto moment = loads.moments.find(&step);
  if (moment == loads.moments.end()) return;
  const uint64_t now = moment->second.arithmetic;
  std::erase_if(loads.signals, [&](const Signal& signal) {
    if (signal.barrier != barrier || signal.phase >= ended_phases) return false;
    if (signal.is_bulk) {
      note_use(signal.moment.arithmetic, now);
    } else {
      await_copies(loads, signal.moment.copies, now);
    }
    return true;
  });
}

void LoadUseDistance::on_code(const sim::Warp& warp, const sim::Frame& frame,
                              const sim::BasicBlock& code, sim::LaneMask /*lanes*/) {
  if (frame.depth != 0) return;
  InFlight& loads = warps_[warp.index];
  uint64_t now = warp.arithmetic;
  for (const sim::Step& step : frame.function->steps_of(code)) {
    for (const sim::Value& input : step.inputs) {
      if (!input.is_register()) continue;
      const auto load = loads.by_register.extract(input.bits);
      if (!load) continue;
      // A copy is only a new name: ptxas gives both the same register.
      if (step.spread == sim::Spread::kCopy && step.source.opcode == sim::Opcode::kMov) {
        for (const sim::Value& output : step.outputs)
          loads.by_register[output.bits] = load.mapped();
      } else {
        note_use(load.mapped(), now);
      }
    }
    if (step.memory && step.memory->kind == AccessKind::kLoad &&
        step.memory->space == MemorySpace::kGlobal) {
      for (const sim::Value& output : step.outputs) loads.by_register[output.bits] = now;
    }
    follow_async(step, loads, now);
    now += step.work.flops > 0 || step.work.tensor ? 1 : 0;
  }
}

void LoadUseDistance::add_part(LaunchCheck& part) {
  loads_ += static_cast<LoadUseDistance&>(part).loads_;
  distance_ += static_cast<LoadUseDistance&>(part).distance_;
}

void LoadUseDistance::finish() {
  if (loads_ != 0)
    context_.report.load_use_distance =
        static_cast<double>(distance_) / static_cast<double>(loads_);
}

}  // namespace grader::analysis

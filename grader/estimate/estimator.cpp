#include "estimate/estimator.h"


#include "analysis/checked_launch.h"
#include "estimate/time_model.h"
#include "estimate/work_recorder.h"

namespace grader::estimate {

namespace {

void place_on_roofline(const Counts& counts, double scale, const Card& card, Estimate& estimate) {
  estimate.flops = scale * static_cast<double>(counts.flops);
  estimate.dram_bytes_per_microsecond = 1000 * card.dram.read_gigabytes_per_second;
  estimate.flops_per_microsecond =
      counts.tensor_instructions > 0
          ? card.tensor_flops_per_microsecond()
          : card.flops_per_microsecond(2 * counts.double_flops > counts.flops) *
                (2 * counts.half_flops > counts.flops ? 2 : 1);
}

}  // namespace

Estimator::Estimator(const Card& card) : card_(card), l2_(std::make_unique<L2Cache>(card_)) {}

Estimator::~Estimator() = default;

LaunchReport Estimator::run(analysis::CheckedLaunch& launch) {
  const analysis::LaunchContext& context = launch.context();
  if (context.kernel.machine_code.instructions.empty() || !context.report.resources ||
      context.options.profile != Profile::kModern)
    return launch.run();
  if (context.options.sampled_instructions != 0) l2_ = std::make_unique<L2Cache>(card_);
  WorkRecorder recorder(card_, *l2_, context);
  recorder.attach(launch.observers());
  double& pace =
      paces_.try_emplace(&context.kernel, launch.clock().cycles_per_instruction).first->second;
  launch.clock() = {busy_microseconds_, card_.clock_megahertz, pace};
  LaunchReport report = launch.run();
  if (report.end != LaunchEnd::kCompleted) return report;
  LaunchWork work = recorder.work(launch.shared_out_work());
  const auto longest = static_cast<double>(report.busiest_warp_instructions);
  if (context.kernel.waits_for_clock) work.waited_cycles = longest * pace;
  report.estimate = estimate_of(work, card_, context.kernel.sites);
  place_on_roofline(report.counts, recorder.scale(), card_, *report.estimate);
  const double running = report.estimate->running_microseconds();
  busy_microseconds_ += running + card_.device_microseconds.kernel;
  if (!context.kernel.waits_for_clock)
    pace = running * card_.clock_megahertz / work.waves / std::max(longest, 1.0);
  return report;
}

void Estimator::note_copy(const sim::Region& buffer, uint64_t address, uint64_t bytes,
                          AccessKind kind) {
  Traffic unpriced;
  l2_->sweep(buffer, address - buffer.address, bytes, kind, unpriced);
}

}  // namespace grader::estimate

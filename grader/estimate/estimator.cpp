#include "estimate/estimator.h"

#include "analysis/checked_launch.h"
#include "estimate/time_model.h"
#include "estimate/work_recorder.h"

namespace grader::estimate {

namespace {

// One of fewer instructions would take longer to estimate than to run. So where its counts repeat,
// and the caches are warm, its estimate does too.
constexpr uint64_t kSmallLaunch = 20000;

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
  History& history =
      histories_.try_emplace(&context.kernel, History{launch.clock().cycles_per_instruction})
          .first->second;
  launch.clock() = {busy_microseconds_, card_.clock_megahertz, history.pace};
  LaunchReport report = launch.run();
  if (report.end != LaunchEnd::kCompleted) return report;

  const auto likeness = std::tie(report.grid, report.block, report.shared_bytes, report.counts);
  history.repeats = history.likeness == likeness ? history.repeats + 1 : 0;
  history.likeness = likeness;
  if (history.repeats < 2 || report.counts.instructions > kSmallLaunch ||
      context.options.sampled_instructions != 0) {
    LaunchWork work = recorder.work(launch.shared_out_work());
    const auto longest =
        static_cast<double>(std::max<uint64_t>(report.busiest_warp_instructions, 1));
    if (context.kernel.waits_for_clock) work.waited_cycles = longest * history.pace;
    history.estimate = estimate_of(work, card_, context.kernel.sites);
    place_on_roofline(report.counts, recorder.scale(), card_, history.estimate);
    if (!context.kernel.waits_for_clock)
      history.pace =
          history.estimate.running_microseconds() * card_.clock_megahertz / work.waves / longest;
  }
  report.estimate = history.estimate;
  busy_microseconds_ += history.estimate.running_microseconds() + card_.device_microseconds.kernel;
  return report;
}

void Estimator::note_copy(const sim::Region& buffer, uint64_t address, uint64_t bytes,
                          AccessKind kind) {
  Traffic unpriced;
  l2_->sweep(buffer, address - buffer.address, bytes, kind, unpriced);
}

}  // namespace grader::estimate

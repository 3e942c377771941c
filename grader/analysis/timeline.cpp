#include "analysis/timeline.h"

namespace grader::analysis {

void Timeline::on_code(const sim::Warp& warp, const sim::Frame& frame, const sim::BasicBlock& code,
                       sim::LaneMask lanes) {
  constexpr size_t kMostSteps = 256;
  if (!context_.options.trace) return;
  std::vector<WarpTimeline>& timelines = context_.report.timelines;
  while (timelines.size() <= warp.index)
    timelines.push_back({.warp = static_cast<uint32_t>(timelines.size())});
  std::vector<WarpTimeline::Step>& steps = timelines[warp.index].steps;
  for (const sim::Step& step : frame.function->steps_of(code)) {
    if (steps.size() == kMostSteps) return;
    if (step.site == sim::kNoSite || step.in_library || !step.counts_as_instruction ||
        step.flow == sim::Flow::kJump)
      continue;
    const int line = context_.kernel.sites[step.site].line;
    if (steps.empty() || steps.back().line != line || steps.back().lanes != lanes)
      steps.push_back({line, lanes});
  }
}

}  // namespace grader::analysis

// Which lanes are active: at one branch, and over time.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "pictures/lane_row.h"
#include "pictures/pictures.h"
#include "support/text.h"

namespace grader::pictures {
namespace {

std::string excerpt(const std::vector<std::string>& source, int line) {
  constexpr size_t kLongest = 34;
  if (line < 1 || static_cast<size_t>(line) > source.size()) return "";
  const std::string_view code = trim(source[line - 1]);
  return code.size() > kLongest ? std::string(code.substr(0, kLongest - 1)) + "…"
                                : std::string(code);
}

}  // namespace

Picture draw_branch(const WarpBranch& branch) {
  const uint32_t taken = branch.lanes & branch.taken;
  const uint32_t others = branch.lanes & ~branch.taken;
  Canvas canvas;
  draw_lanes(canvas, 8, branch.lanes, "before");
  draw_lanes(canvas, 52, others, "one way");
  draw_lanes(canvas, 80, taken, "the other");
  canvas.legend({kLanesLeft, 124}, {{"used", "working"}, {"idle", "idle"}});
  return canvas.finish(
      fmt::format("Warp {} splits: {} one way, {} the other", branch.warp,
                  counted(std::popcount(others), "lane"), std::popcount(taken)),
      "The warp runs both paths, one after the other, and in each the lanes of the other are idle.",
      140);
}

std::string branch_as_text(const WarpBranch& branch) {
  std::string row = "lanes ";
  for (int lane = 0; lane < kLanes; ++lane) {
    row += !has_lane(branch.lanes, lane) ? '.' : has_lane(branch.taken, lane) ? 'B' : 'A';
    if (lane % 8 == 7) row += ' ';
  }
  return row + "  A, B: the two paths\n";
}

Picture draw_timeline(const WarpTimeline& timeline, size_t first,
                      const std::vector<std::string>& source) {
  constexpr double kLeft = 290;
  constexpr double kPitch = 12;
  constexpr double kRow = 16;
  const size_t end = std::min(first + kStepsPerTimeline, timeline.steps.size());
  Canvas canvas;
  canvas.text({kLeft - 8, 12}, "lane", "end small soft");
  for (int lane = 0; lane < kLanes; lane += 4)
    canvas.text({kLeft + (lane + 0.5) * kPitch, 12}, std::to_string(lane), "small soft");
  double y = 24;
  size_t working = 0;
  for (size_t i = first; i < end; ++i, y += kRow) {
    const WarpTimeline::Step& step = timeline.steps[i];
    canvas.text({30, y + 7}, std::to_string(step.line), "end code soft");
    canvas.text({38, y + 7}, excerpt(source, step.line), "start code");
    canvas.box({kLeft, y, kLanes * kPitch, kRow - 3}, "idle");
    for (int lane = 0; lane < kLanes;) {
      const int run = std::countr_one(step.lanes >> lane);
      if (run > 0) canvas.box({kLeft + lane * kPitch, y, run * kPitch, kRow - 3}, "used");
      lane += run + 1;
    }
    canvas.text({kWidth - 10, y + 7}, std::to_string(std::popcount(step.lanes)), "end small soft");
    working += std::popcount(step.lanes);
  }
  canvas.legend({kLeft, y + 16}, {{"used", "working"}, {"idle", "idle"}});
  return canvas.finish(fmt::format("Warp {}: {}% of the lanes at work", timeline.warp,
                                   100 * working / std::max<size_t>(kLanes * (end - first), 1)),
                       "Time runs downwards, a row for each source line that the warp enters.",
                       y + 32);
}

}  // namespace grader::pictures

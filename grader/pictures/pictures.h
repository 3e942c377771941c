// What a warp did, drawn. The browser, the reports and the lectures' figures all use these.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pictures/canvas.h"
#include "report/exercise_result.h"

namespace grader::pictures {

// Lanes to banks for shared memory, and otherwise lanes to sectors.
Picture draw_request(const WarpAccess& access, Profile profile);
// The same in a few lines for a terminal, each ending with a newline.
std::string request_as_text(const WarpAccess& access, Profile profile);

Picture draw_branch(const WarpBranch& branch);
std::string branch_as_text(const WarpBranch& branch);

constexpr size_t kStepsPerTimeline = 24;
// The steps from `first` on. `source` has the lines of the file that they refer to.
Picture draw_timeline(const WarpTimeline& timeline, size_t first,
                      const std::vector<std::string>& source);

Picture draw_race(const Finding& race);
Picture draw_output_map(const OutputMap& map);

// Empty when no kernel both computes and touches global memory.
std::optional<Picture> draw_roofline(const std::vector<LaunchReport>& launches, Profile profile);
// Empty without arithmetic.
std::optional<Picture> draw_roofline(const Estimate& estimate);
Picture draw_amdahl(double parallel_fraction, int processors);
// For blocks of 32, 64, ... threads.
Picture draw_occupancy(const std::vector<Occupancy>& by_warps, size_t chosen);

// "(1, 0)", with as many coordinates as matter.
std::string coordinates(Dim3 index);

}  // namespace grader::pictures

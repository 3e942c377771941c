// Chooses the pictures that explain a run, and the frames to step through in each.
#pragma once

#include <string>
#include <vector>

#include "pictures/canvas.h"
#include "report/exercise_result.h"

namespace grader::web {

struct Frame {
  std::string label;  // "block 0, warp 3, request 2"
  pictures::Picture picture;
};

struct View {
  SourceLine where;     // Line 0 for a view of the whole run.
  std::string name;     // "read of tile"
  std::string verdict;  // What is amiss, in a few words; empty when nothing is.
  double weight = 0;    // The heaviest view is shown first.
  std::vector<Frame> frames;
  size_t first_frame = 0;
};

// `source` is what timelines quote, and `most_frames` is for one view.
std::vector<View> gallery_of(const std::vector<LaunchReport>& launches, Profile profile,
                             const OutputMap* output_map, const std::string& source,
                             size_t most_frames);

}  // namespace grader::web

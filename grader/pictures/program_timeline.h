// A program's timeline, with a row for the host's waits and for each engine's streams. Long
// stretches in which the device is idle are shortened, or they would leave no room for the rest.
#pragma once

#include "pictures/canvas.h"
#include "report/timeline.h"

namespace grader::pictures {

// For a timeline that has spans.
Picture draw_program_timeline(const ProgramTimeline& timeline);
std::string timeline_as_text(const ProgramTimeline& timeline, int width);

}  // namespace grader::pictures

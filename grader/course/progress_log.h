// The file in which a learner's progress is kept. It only grows, so that writers need no lock.
// A line reads "1 transpose score 75 ;": the format comes first, and the last mark shows that the
// line is whole.
#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace grader {

struct ProgressEntry {
  std::string exercise, field;
  int value = 0;
};

// Oldest first. A damaged line is passed over. Both functions throw Error, and change nothing, when
// any line has a newer format.
std::vector<ProgressEntry> read_progress(const fs::path& log);
void append_progress(const fs::path& log, const ProgressEntry& entry);

}  // namespace grader

// Grades a download into OUT/records. A run that was killed resumes, and one that is repeated
// grades only what changed; a file that several students handed in is graded once.
#pragma once

#include "classroom/download.h"
#include "classroom/records.h"
#include "classroom/roster.h"

namespace grader {

struct ClassOptions {
  fs::path out;
  int jobs = 1;
  std::optional<Profile> profile;
  std::string card;  // Empty for no estimates.
  const Roster* roster = nullptr;
  std::optional<Shard> shard;    // Papers are then left for the merge.
  std::vector<fs::path> merged;  // Where finished shards lie.
};

struct ClassRun {
  ClassRecord record;
  size_t graded = 0;  // Distinct files graded now,
  size_t reused = 0;  // and known from before.
};

// Which loose files in a class folder are one student's work, for open_download.
IsWork loose_work_test(const Course& course, const Assignment& assignment);

ClassRun grade_class(const Course& course, const Assignment& assignment, Download& download,
                     const ClassOptions& options);

}  // namespace grader

// Fills in the instructor's own exported gradebook, leaving every other byte as it was.
#pragma once

#include "classroom/marks.h"
#include "classroom/roster.h"

namespace grader {

class Gradebook {
 public:
  // Finds where the marks go, so that a wrong file is refused before any grading. Throws Error.
  Gradebook(const fs::path& file, const Assignment& assignment);

  const Roster& roster() const { return roster_; }
  std::vector<std::string> filled_columns() const;

  // The new file's bytes. A cell is left alone where the student is excused, handed in nothing, or
  // has no final mark yet.
  std::string filled(const ClassRecord& record, const MarksTable& marks, Notices& notices) const;

 private:
  struct Target {
    size_t column;
    std::optional<size_t> item;  // The total when empty.
  };

  std::optional<double> maximum(const Target& target, const CsvRow& row) const;

  Roster roster_;
  std::vector<Target> targets_;
  std::vector<std::string> without_column_;  // Items, where the others have a column each.
};

}  // namespace grader

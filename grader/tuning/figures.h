// The timings that a course quotes: one file recorded on one card, and tables made from it.
//
//   <!-- gpu-table: transpose/direct transpose -->
//   ...rewritten...
//   <!-- end of gpu-table -->
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grading/gpu_check.h"
#include "support/files.h"

namespace grader {

struct Figures {
  std::string card;
  std::string toolkit;
  // By "EXERCISE" for a reference, "EXERCISE/VARIANT" or "EXERCISE/skeleton".
  std::map<std::string, std::vector<Benchmark>> timings;
};

fs::path figures_file(const fs::path& course);
std::string figures_json(const Figures& figures);
Figures read_figures(const fs::path& file);  // Throws Error.

// The lectures and pages of documentation that hold a table.
std::vector<fs::path> pages_with_tables(const fs::path& course);
// These two throw Error for a table with no end.
std::vector<std::string> timings_quoted_in(const std::string& markdown);
// A timing that `figures` lacks gets a row that says so.
std::string with_current_tables(const std::string& markdown, const Figures& figures);

}  // namespace grader

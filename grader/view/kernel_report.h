// The table of counts that the terminal and the browser both show.
#pragma once

#include <string>
#include <vector>

#include "report/launch_report.h"

namespace grader {

std::string percent(double part, double whole = 1);
std::string kernel_cell(const std::string& name);  // Printable, and short enough for a table.

// Headings, and then a row for each kernel.
std::vector<std::vector<std::string>> kernel_table(const std::vector<LaunchReport>& launches,
                                                   Profile profile);

}  // namespace grader

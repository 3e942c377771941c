#include "view/sketch.h"

#include <fmt/format.h>

#include "grading/explain.h"
#include "pictures/pictures.h"
#include "support/text.h"

namespace grader {

Sketch::Sketch(const std::string& measure, const SourceLine& where,
               const std::vector<LaunchReport>& launches, Profile profile)
    : profile_(profile) {
  const Measure* known = find_measure(measure);
  const Evidence evidence = known != nullptr ? known->evidence : Evidence::kNone;
  for (const LineReport& line : merged_lines(launches)) {
    if (line.where != where) continue;
    if (evidence == Evidence::kGlobalAccess) access_ = line.worst_global;
    if (evidence == Evidence::kSharedAccess) access_ = line.worst_shared;
    if (evidence == Evidence::kBranch) branch_ = line.divergent_branch;
  }
}

std::string Sketch::text(const Colours& colours) const {
  std::string rows;
  if (access_) rows = pictures::request_as_text(*access_, profile_);
  if (branch_) rows = pictures::branch_as_text(*branch_);
  std::string text;
  for (const std::string& row : split_lines(rows))
    text += fmt::format("      {}   {}\n", colours.blue("|"), colours.dim(row));
  return text;
}

std::optional<pictures::Picture> Sketch::picture() const {
  if (access_) return pictures::draw_request(*access_, profile_);
  if (branch_) return pictures::draw_branch(*branch_);
  return std::nullopt;
}

}  // namespace grader

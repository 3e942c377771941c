// The combinations of a kernel's parameters, and how those that work are ranked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/timing.h"
#include "report/counts.h"
#include "report/estimate.h"

namespace grader {

struct Parameter {
  std::string name;  // Of a macro.
  std::vector<std::string> values;
};

// Each is "TILE=16,32,64". Throws Error.
std::vector<Parameter> parse_parameters(const std::vector<std::string>& texts);

// As lists of "TILE=16", with the last parameter changing fastest. Throws Error for too many.
std::vector<std::vector<std::string>> combinations(const std::vector<Parameter>& parameters);

// The source with each #define of a parameter blanked, so that the file's own default cannot win
// over the value being tried. Throws Error for a parameter that the text declares as a constant.
std::string without_defaults(const std::string& source, const std::vector<Parameter>& parameters);

bool defines_main(const std::string& source);

struct Candidate {
  std::vector<std::string> defines;
  std::string dropped;  // Why; empty when it works.
  bool graders_fault = false;
  std::optional<int> score;  // In an exercise.
  std::optional<Counts> counts;
  std::optional<Estimate> estimate;
  std::optional<gpu::Timing> timing;
  std::string output;  // Of a program.
};

uint64_t global_sectors(const Counts& counts);
uint64_t shared_wavefronts(const Counts& counts);

// Drops the programs that print something other than most do.
void drop_odd_outputs(std::vector<Candidate>& candidates);

// Best first and dropped last: by the time, measured or else estimated, and then by score.
void rank(std::vector<Candidate>& candidates);

}  // namespace grader

// Every count that an exercise can score, a cap can bound or a lecture can quote, by name.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/exercise_result.h"

namespace grader {

// The launches of one case, and what its test and its host code added.
struct Workload {
  std::span<const LaunchReport> launches;
  Measures supplied;
};

// Which of a line's recorded requests or branches shows why a count is high.
enum class Evidence { kNone, kGlobalAccess, kSharedAccess, kBranch };

// Which rules of the hardware a measure rests on.
enum class Topic { kOther, kSectors, kBanks, kDivergence, kAccessesAndFlops };

// Follows the number: "wasted wavefronts".
struct Unit {
  Unit(std::string words = "",
       std::string on_older_gpus = "")  // NOLINT(google-explicit-constructor)
      : modern(std::move(words)), older(std::move(on_older_gpus)) {}
  Unit(const char* words) : modern(words) {}  // NOLINT(google-explicit-constructor)

  [[nodiscard]] const std::string& on(Profile profile) const {
    return profile == Profile::kModern || older.empty() ? modern : older;
  }
  std::string modern, older;
};

// How the values of several launches, or of several calls of a host function, become one.
enum class Combine { kSum, kLargest, kSmallest };

struct Measure {
  std::string name;
  Unit unit;
  std::function<std::optional<double>(const Workload&)> of;
  // A source line's share of the blame, and its unit; empty when no line is to blame.
  std::function<uint64_t(const Counts&)> of_line;
  Unit line_unit;
  Evidence evidence = Evidence::kNone;
  Topic topic = Topic::kOther;
  bool needs_resources = false;  // The launches must have their resources and occupancy.
  // In place of `of`, for what host code does: its value in one call.
  std::function<uint64_t(const HostCounts&)> of_call;
  Combine over_calls = Combine::kSum;
};

const std::vector<Measure>& all_measures();
const Measure* find_measure(const std::string& name);

// A supplied measure, or one of the table's. Throws Error when there is none of that name, or the
// workload lacks what it is made from.
double measure_value(const std::string& name, const Workload& workload);
std::string measure_unit(const std::string& name, Profile profile = Profile::kModern);

void add_host_measures(Measures& supplied, const HostCounts& call);
// 0 when it was not supplied.
double supplied_measure(const Measures& supplied, const std::string& name);

}  // namespace grader

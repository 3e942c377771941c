// An estimate in words, for the terminal and the page alike. The terms are Nsight Compute's.
#pragma once

#include <string>
#include <vector>

#include "report/exercise_result.h"
#include "report/timeline.h"

namespace grader {

inline const LectureLink kProfileLecture{18, "Reading a profile"};

std::string time_text(double microseconds);      // "330 µs"
std::string card_text(const std::string& card);  // "an H100"
std::string_view limiter_text(Limiter limiter);  // "shared memory"
std::string_view limiter_advice(Limiter limiter);
// "about 330 µs on an H100, limited by shared memory"
std::string estimate_headline(const Estimate& estimate);
// "The reference takes 149 µs. Your best so far is 310 µs." May be empty.
std::string comparison_text(const Speed& speed);
// "330 µs", with the card where it is not the usual one. Empty without a time.
std::string best_times_text(const std::map<std::string, double>& by_card);
// Either may be empty.
std::string caches_text(const Estimate& estimate);
std::string roofline_text(const Estimate& estimate);
std::string timeline_text(const ProgramTimeline& timeline);

struct Share {
  std::string name;
  double share = 0;
};
// The busiest first, without those that are nearly idle.
std::vector<Share> throughputs_of(const Estimate& estimate);

struct LineShare {
  SourceLine where;
  double share = 0;
};
std::vector<LineShare> slowest_lines(const Estimate& estimate, size_t most);

struct KernelEstimate {
  std::string kernel;
  size_t launches = 0;
  Estimate total;
};
// The longest first.
std::vector<KernelEstimate> estimates_by_kernel(const std::vector<LaunchReport>& launches);
// With a row of headings.
std::vector<std::vector<std::string>> estimate_table(const std::vector<KernelEstimate>& kernels);

}  // namespace grader

// Estimates and the program's timeline, for a terminal.
#include <fmt/format.h>

#include <cmath>

#include "pictures/program_timeline.h"
#include "support/text.h"
#include "view/estimate_text.h"
#include "view/kernel_report.h"
#include "view/terminal.h"

namespace grader {
namespace {

std::string sentence_lines(const std::string& text, int width) {
  return text.empty() ? "" : "  " + join(wrapped(printable(text), width - 2), "\n  ") + '\n';
}

std::string profile_text(const TerminalView& view, const Estimate& estimate, bool advises) {
  constexpr size_t kMostUnits = 4, kMostLines = 3;
  constexpr double kBarCells = 20;
  std::vector<std::vector<std::string>> rows;
  for (const auto& [name, share] : throughputs_of(estimate)) {
    if (rows.size() < kMostUnits)
      rows.push_back({name, percent(share), std::string(std::lround(kBarCells * share), '#')});
  }
  std::string text = format_table(rows, "lrl", "  ") +
                     sentence_lines(caches_text(estimate), view.width) +
                     sentence_lines(roofline_text(estimate), view.width);
  if (advises) text += view.advice(std::string(limiter_advice(estimate.limit())), kProfileLecture);
  if (estimate.limit() > Limiter::kLatency) return text;
  for (const auto& [where, share] : slowest_lines(estimate, kMostLines))
    text += view.line_cost({.where = where, .headline = percent(share) + " of the estimated time"});
  return text;
}

}  // namespace

std::string TerminalView::speed(const Speed& speed) const {
  const std::string size =
      speed.case_name.empty() ? "" : fmt::format(" for \"{}\"", printable(speed.case_name));
  if (!speed.estimate)
    return fmt::format("\nNo estimate of the time{}: {}.\n", size, printable(speed.failure));
  const Estimate& estimate = *speed.estimate;
  // Advice would only send an answer that is as fast as the reference in circles.
  const bool lags = estimate.microseconds > 1.1 * speed.reference_microseconds.value_or(0);
  return fmt::format("\n{}{}: {}\n", colours.bold("Estimate"), size,
                     printable(estimate_headline(estimate))) +
         sentence_lines(comparison_text(speed), width) + profile_text(*this, estimate, lags);
}

std::string TerminalView::estimates(const std::vector<LaunchReport>& launches) const {
  const std::vector<KernelEstimate> kernels = estimates_by_kernel(launches);
  if (kernels.empty()) return "";
  std::vector<std::vector<std::string>> rows = estimate_table(kernels);
  for (std::string& heading : rows[0]) heading = colours.bold(heading);
  const auto& [name, count, longest] = kernels.front();
  return fmt::format("Estimated times on {}:\n{}\nIn {}:\n{}\n", card_text(longest.card),
                     format_table(rows, "lrlrrrr"), printable(name),
                     profile_text(*this, longest, true));
}

std::string TerminalView::timeline(const ProgramTimeline& timeline) const {
  if (timeline.spans.empty()) return "";
  const bool has_streams =
      std::ranges::any_of(timeline.spans, [](const Span& it) { return it.stream > 1; });
  return "Estimated timeline: " + join(wrapped(timeline_text(timeline), width - 20), "\n") + '\n' +
         (has_streams ? pictures::timeline_as_text(timeline, width) : "");
}

}  // namespace grader

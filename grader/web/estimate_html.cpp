#include "web/estimate_html.h"

#include "pictures/pictures.h"
#include "pictures/program_timeline.h"
#include "support/encoding.h"
#include "support/ranges.h"
#include "view/estimate_text.h"

namespace grader::web {
namespace {

Html share_row(const Html& name, double share) {
  return html(
      R"(<tr><td class="number">{0:.0f}%<td><meter value="{1:.2f}" aria-label="{0:.0f}%"></meter><td>{2})",
      100 * share, share, name);
}

Html picture_html(const pictures::Picture& picture) {
  return html(R"(<div class="view">{}</div>)", pictures::figure_html(picture));
}

Html profile_html(const Estimate& estimate, const FeedbackOptions& options) {
  constexpr size_t kMostLines = 6;
  Html units, lines;
  for (const auto& [name, share] : throughputs_of(estimate))
    units += share_row(html("{}", name), share);
  for (const auto& [where, share] : slowest_lines(estimate, kMostLines)) {
    const std::vector<std::string> source =
        split_lines(decode_text(value_at(options.sources, where.file).value_or("")));
    const std::string code =
        where.line <= std::ssize(source) ? std::string(trim(source[where.line - 1])) : where.file;
    lines += share_row(html("line {} <code>{}</code>", where.line, code), share);
  }
  const std::optional<pictures::Picture> roofline = pictures::draw_roofline(estimate);
  return html(
      "{}{}<p>{} {}</p>{}",
      html_around(
          R"(<table class="shares"><caption>Throughput, of each unit's peak</caption>{}</table>)",
          units),
      html_around(R"(<table class="shares"><caption>Share of the time</caption>{}</table>)", lines),
      caches_text(estimate), roofline_text(estimate), roofline ? picture_html(*roofline) : Html());
}

}  // namespace

Html speed_html(const Speed& speed, const FeedbackOptions& options) {
  if (!speed.estimate)
    return html(R"(<p class="aside">No estimate of the time: {}.</p>)", speed.failure);
  const Estimate& estimate = *speed.estimate;
  const std::string lecture =
      options.lecture_address ? options.lecture_address(kProfileLecture) : "";
  return html(
      R"(<details class="speed"><summary><strong>Estimate: {}.</strong> {}</summary><p>For “{}”. {} {}</p>{}</details>)",
      estimate_headline(estimate), comparison_text(speed), speed.case_name,
      limiter_advice(estimate.limit()),
      html_around(R"(<a href="{}">How to read a profile</a>)", lecture),
      profile_html(estimate, options));
}

Html estimates_html(const RunOutcome& run, const FeedbackOptions& options) {
  const std::vector<KernelEstimate> kernels = estimates_by_kernel(run.launches);
  if (kernels.empty()) return {};
  constexpr size_t kMostProfiles = 8;
  Html parts = html("<h3>Estimated times on {}</h3>{}", card_text(kernels.front().total.card),
                    table_html(estimate_table(kernels)));
  for (const KernelEstimate& it :
       std::span(kernels).first(std::min(kernels.size(), kMostProfiles))) {
    parts += html(
        R"(<details class="speed"><summary>The profile of <code>{}</code></summary><p>{}</p>{}</details>)",
        it.kernel, limiter_advice(it.total.limit()), profile_html(it.total, options));
  }
  if (!run.timeline.spans.empty())
    parts += html("<p>{}</p>{}", timeline_text(run.timeline),
                  picture_html(pictures::draw_program_timeline(run.timeline)));
  return parts;
}

}  // namespace grader::web

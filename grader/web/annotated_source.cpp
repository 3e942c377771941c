#include "web/annotated_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "report/names.h"
#include "support/encoding.h"
#include "support/files.h"
#include "support/text.h"
#include "view/finding_text.h"
#include "web/html.h"

namespace grader::web {
namespace {

constexpr size_t kMostNotes = 40;
constexpr size_t kMostListedLines = 2000;

}  // namespace

AnnotatedSource::AnnotatedSource(const FeedbackOptions& options) : options_(options) {
  for (const auto& [name, source] : options.sources)
    lines_[name] = highlighted_lines(decode_text(source));
}

// "file.cu(12): error: ..."
void AnnotatedSource::add_diagnostics(const std::string& diagnostics) {
  for (const std::string& line : split_lines(diagnostics)) {
    const size_t close = line.find("): ");
    const size_t open = line.rfind('(', close);
    const size_t colon = close == std::string::npos ? close : line.find(": ", close + 3);
    if (colon == std::string::npos || open == std::string::npos) continue;
    const SourceLine where{fs::path(line.substr(0, open)).filename(),
                           std::atoi(line.c_str() + open + 1)};
    const bool is_error = line.find("error", close) < colon;
    if (!quote(where).empty())
      notes_.push_back({where, is_error ? "error" : "warning", is_error ? "error" : "warning",
                        line.substr(colon + 2)});
  }
}

void AnnotatedSource::add_findings(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    const std::string severity(name_of(finding.severity));
    const std::string headline = fmt::format("{}: {}", severity, name_of(finding.kind));
    notes_.push_back(
        {finding.where, severity, headline, describe(finding), advice_for(finding.kind)});
    if (finding.other.line > 0 && finding.other != finding.where) {
      notes_.push_back({finding.other, severity, headline,
                        fmt::format("Together with line {}.", finding.where.line)});
    }
  }
}

void AnnotatedSource::add_shortfall(const MetricResult& metric) {
  const Advice advice{metric.advice, metric.link};
  if (metric.lines.empty()) notes_.push_back({{}, "cost", metric.name, "", advice});
  for (const LineCost& cost : metric.lines) {
    notes_.push_back({cost.where, "cost", cost.headline, cost.detail,
                      &cost == &metric.lines.front() ? advice : Advice{}});
  }
}

void AnnotatedSource::add_waste(const std::vector<LaunchReport>& launches, Profile profile) {
  constexpr size_t kLinesEach = 3;
  for (const char* measure : {"wasted_sectors", "bank_conflicts", "divergent_branches"}) {
    for (const LineCost& cost :
         costliest_lines(*find_measure(measure), launches, profile, kLinesEach)) {
      notes_.push_back({cost.where, "cost", cost.headline, cost.detail});
    }
  }
}

std::string AnnotatedSource::html(const std::vector<LaunchReport>& launches, Profile profile,
                                  const OutputMap* map) {
  std::stable_partition(notes_.begin(), notes_.end(),
                        [](const Note& note) { return note.style == "error"; });
  notes_.resize(std::min(notes_.size(), kMostNotes));
  const std::string source =
      options_.sources.size() == 1 ? decode_text(options_.sources.begin()->second) : "";
  const std::string shown =
      gallery(gallery_of({launches, profile, map, source, options_.most_frames}));
  std::string notes;
  for (const Note& note : notes_) {
    if (!options_.list_source || !is_listed(note.where))
      notes += note_html(note, quote(note.where));
  }
  const bool failed = !notes_.empty() && notes_.front().style == "error";
  return (failed ? notes + shown : shown + notes) + (options_.list_source ? listings() : "");
}

std::string AnnotatedSource::quote(const SourceLine& where) const {
  const auto file = lines_.find(where.file);
  if (file == lines_.end() || where.line < 1 ||
      static_cast<size_t>(where.line) > file->second.size())
    return "";
  return fmt::format(R"(<div class="line"><span>{}</span><code>{}</code></div>)", where.line,
                     file->second[where.line - 1]);
}

bool AnnotatedSource::is_listed(const SourceLine& where) const {
  return !quote(where).empty() && static_cast<size_t>(where.line) <= kMostListedLines;
}

int AnnotatedSource::own_line(const SourceLine& where) const {
  return lines_.contains(where.file) ? where.line : 0;
}

std::string AnnotatedSource::advice_html(const Advice& advice) const {
  if (advice.link.lecture == 0) return element("p", "advice", text(advice.text));
  const std::string name =
      text(fmt::format("Lecture {}{}{}", advice.link.lecture,
                       advice.link.section.empty() ? "" : ": ", advice.link.section));
  const std::string address = options_.lecture_address ? options_.lecture_address(advice.link) : "";
  return element("p", "advice",
                 fmt::format("{} {}", text(advice.text),
                             address.empty() ? "(" + name + ")" : link(address, name)));
}

std::string AnnotatedSource::note_html(const Note& note, const std::string& quotation) const {
  return fmt::format(R"(<div class="note {}" data-line="{}"><strong>{}</strong>{}{}{}</div>)",
                     note.style, own_line(note.where), text(note.headline), quotation,
                     element("p", "detail", text(note.detail)), advice_html(note.advice));
}

std::string AnnotatedSource::view_html(const View& view, bool shown) const {
  std::string frames;
  for (const Frame& frame : view.frames) {
    frames += pictures::figure_html(frame.picture, frame.label);
  }
  return fmt::format(
      R"(<div class="view"{0}>{1}<div class="stepper"{2}><button data-step="-1" aria-label="Previous">‹</button>)"
      R"(<input type="range" aria-label="Step" min="0" max="{3}" value="{4}"><button data-step="1" aria-label="Next">›</button>)"
      R"(<output></output></div><div class="stage"></div><template>{5}</template></div>)",
      shown ? "" : " hidden", quote(view.where), view.frames.size() > 1 ? "" : " hidden",
      view.frames.size() - 1, view.first_frame, frames);
}

std::string AnnotatedSource::gallery(const std::vector<View>& views) const {
  const auto first = std::max_element(
      views.begin(), views.end(), [](const View& a, const View& b) { return a.weight < b.weight; });
  std::string chips;
  std::string panels;
  for (const View& view : views) {
    chips += fmt::format(
        R"(<button class="chip{}" aria-pressed="{}" data-line="{}" data-verdict="{}">{}{}</button>)",
        view.verdict.empty() ? "" : " amiss", &view == &*first, own_line(view.where),
        text(view.verdict), view.where.line > 0 ? fmt::format("<b>{}</b> ", view.where.line) : "",
        text(view.name));
    panels += view_html(view, &view == &*first);
  }
  return element("section", "gallery", element("div", "chips", chips) + panels);
}

std::string AnnotatedSource::listings() const {
  std::string html;
  for (const auto& [name, lines] : lines_) {
    std::string listing;
    for (SourceLine where{name, 1}; is_listed(where); ++where.line) {
      listing += quote(where);
      for (const Note& note : notes_) listing += note.where == where ? note_html(note, "") : "";
    }
    html += element("h3", "", text(name)) + element("div", "listing", listing);
  }
  return html;
}

}  // namespace grader::web

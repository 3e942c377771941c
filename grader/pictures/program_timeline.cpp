#include "pictures/program_timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace grader::pictures {
namespace {

// Gives each time a place from 0 to 1.
class TimeAxis {
 public:
  struct Gap {
    double start, end;
  };

  explicit TimeAxis(std::vector<Span> spans) {
    std::ranges::sort(spans, {}, &Span::start);
    first_ = spans.front().start;
    double reach = first_, busy = 0;
    for (const Span& span : spans) {
      if (span.start > reach) cuts_.push_back({reach, span.start});
      busy += std::max(0.0, span.end - std::max(span.start, reach));
      reach = std::max(reach, span.end);
    }
    longest_gap_ = std::max(busy / 20, kAlwaysShown);
    std::erase_if(cuts_, [&](Gap gap) { return gap.end - gap.start <= longest_gap_; });
    length_ = shortened(reach);
  }

  [[nodiscard]] double place(double time) const {
    return shortened(time) / std::max(length_, 1e-9);
  }
  [[nodiscard]] double microseconds() const { return length_; }
  [[nodiscard]] const std::vector<Gap>& cuts() const { return cuts_; }

 private:
  static constexpr double kAlwaysShown = 10;  // The gaps that calls' overheads make.

  [[nodiscard]] double shortened(double time) const {
    double shown = time - first_;
    for (const Gap gap : cuts_) shown -= time >= gap.end ? gap.end - gap.start - longest_gap_ : 0;
    return shown;
  }

  double first_ = 0, longest_gap_ = 0, length_ = 0;
  std::vector<Gap> cuts_;
};

constexpr std::array<const char*, kEngines> kEngineNames = {"host waits", "to device", "kernels",
                                                            "to host"};

char stream_mark(const Span& span) {
  return span.engine == Engine::kHost ? '.'
                                      : "0123456789abcdefghijklmnopqrstuvwxyz"[span.stream % 36];
}

// Kernels that overlap go on rows of their own.
std::map<std::pair<Engine, size_t>, std::vector<Span>> rows_of(std::vector<Span> spans) {
  constexpr size_t kMostRowsEach = 8;
  std::ranges::stable_sort(spans, {}, &Span::start);
  std::map<std::pair<Engine, size_t>, std::vector<Span>> rows;
  for (Span& span : spans) {
    size_t row = 0;
    while (row + 1 < kMostRowsEach && rows.contains({span.engine, row}) &&
           rows[{span.engine, row}].back().end > span.start)
      ++row;
    rows[{span.engine, row}].push_back(std::move(span));
  }
  return rows;
}

std::string scale_text(const ProgramTimeline& timeline, const TimeAxis& axis) {
  return fmt::format("The width is {:.0f} µs{}{}.", axis.microseconds(),
                     axis.cuts().empty() ? "" : ", with the host's own work cut short",
                     timeline.omitted > 0
                         ? fmt::format("; {} later operations are left out", timeline.omitted)
                         : "");
}

}  // namespace

Picture draw_program_timeline(const ProgramTimeline& timeline) {
  constexpr double kLeft = 84, kRight = kWidth - 8, kRowHeight = 26, kLetterWidth = 7;
  const TimeAxis axis(timeline.spans);
  const auto x = [&](double time) { return kLeft + (kRight - kLeft) * axis.place(time); };
  Canvas canvas;
  double y = 8;
  for (const auto& [row, spans] : rows_of(timeline.spans)) {
    if (row.second == 0)
      canvas.text({kLeft - 8, y + 10}, kEngineNames.at(static_cast<size_t>(row.first)),
                  "end small soft");
    for (const Span& span : spans) {
      const Box box{x(span.start), y, std::max(x(span.end) - x(span.start), 1.0), 20};
      const std::string name = span.name.substr(span.name.starts_with("kernel ") ? 7 : 0);
      const bool on_host = span.engine == Engine::kHost;
      canvas.labelled_box(box,
                          on_host                ? "idle"
                          : span.stream % 2 == 0 ? "used"
                                                 : "late",
                          kLetterWidth * static_cast<double>(name.size()) < box.width ? name : "",
                          fmt::format("{}{}: {:.1f} µs", name,
                                      on_host ? "" : fmt::format(" in stream {}", span.stream),
                                      span.end - span.start));
    }
    y += kRowHeight;
  }
  for (const TimeAxis::Gap gap : axis.cuts()) {
    const double middle = (x(gap.start) + x(gap.end)) / 2;
    canvas.line({{middle, 4}, {middle, y}}, "guide");
  }
  return canvas.finish("The estimated timeline", scale_text(timeline, axis), y + 4);
}

std::string timeline_as_text(const ProgramTimeline& timeline, int width) {
  const TimeAxis axis(timeline.spans);
  const double cells = std::max(width - 14, 20);
  std::string text;
  for (const auto& [row, spans] : rows_of(timeline.spans)) {
    std::string marks(static_cast<size_t>(cells), ' ');
    for (const Span& span : spans) {
      const auto first =
          static_cast<size_t>(std::min(cells - 1, std::round(cells * axis.place(span.start))));
      const auto end =
          std::max(first + 1, static_cast<size_t>(std::round(cells * axis.place(span.end))));
      std::fill(marks.data() + first, marks.data() + end, stream_mark(span));
    }
    text += fmt::format("  {:<11}{}\n",
                        row.second == 0 ? kEngineNames.at(static_cast<size_t>(row.first)) : "",
                        marks.substr(0, marks.find_last_not_of(' ') + 1));
  }
  return text + "  Each mark is a stream's number. " + scale_text(timeline, axis) + '\n';
}

}  // namespace grader::pictures

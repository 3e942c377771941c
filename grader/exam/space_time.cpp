#include "exam/space_time.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "support/error.h"
#include "support/text.h"

namespace grader::exam {
namespace {

constexpr size_t kMostCells = 4000;

void even_out(SpaceTime& diagram) {
  size_t steps = 0;
  for (std::vector<int>& row : diagram) {
    while (!row.empty() && row.back() == 0) row.pop_back();
    steps = std::max(steps, row.size());
  }
  for (std::vector<int>& row : diagram) row.resize(steps);
}

int read_cell(const std::string& cell) {
  if (cell.find_first_not_of(".-_x") == kNowhere || cell == "·" || cell == "–") return 0;
  const std::string digits = cell.substr(cell[0] >= 'a' && cell[0] <= 'z' ? 1 : 0);  // "T3"
  if (digits.empty() || digits.size() > 3 || digits.find_first_not_of("0123456789") != kNowhere) {
    throw Error(fmt::format("'{}' is neither an item's number nor a dot", printable(cell)));
  }
  return std::stoi(digits);
}

// In a Markdown table an idle step is an empty cell.
std::string table_row_as_text(const std::string& row) {
  if (row.find("--") != kNowhere && row.find_first_not_of("|-: ") == kNowhere) return "";
  std::vector<std::string> cells = split(row.substr(1), '|');
  for (std::string& cell : cells) cell = trim(cell).empty() ? "." : std::string(trim(cell));
  return join(cells, " ");
}

}  // namespace

SpaceTime schedule_pipeline(const std::vector<int>& stage_steps, int items) {
  SpaceTime diagram(stage_steps.size());
  for (int item = 1; item <= items; ++item) {
    size_t arrival = 0;
    for (size_t stage = 0; stage < diagram.size(); ++stage) {
      std::vector<int>& row = diagram[stage];
      row.resize(std::max(row.size(), arrival));
      row.insert(row.end(), stage_steps[stage], item);
      arrival = row.size();
    }
  }
  even_out(diagram);
  return diagram;
}

std::string space_time_text(const SpaceTime& diagram) {
  std::string text;
  for (size_t stage = 0; stage < diagram.size(); ++stage) {
    text += fmt::format("S{}:", stage + 1);
    for (const int item : diagram[stage]) {
      text += item == 0 ? "  ." : fmt::format(" {:2}", item);
    }
    text += '\n';
  }
  return text;
}

SpaceTime read_space_time(std::string_view text) {
  SpaceTime diagram;
  size_t cells = 0;
  bool marks_idle_steps = false;
  for (std::string line : split_lines(lower_case(text))) {
    line = trim(line);
    if (line.starts_with('|')) line = table_row_as_text(line);
    if (line.starts_with("t") || line.starts_with("step") || line.starts_with("cycle")) {
      if (line.size() < 2 || line[1] < '0' || line[1] > '9') continue;  // The axis.
    }
    if (line.find(':') != kNowhere) {
      line.erase(0, line.find(':') + 1);
    } else if (line.starts_with('s')) {
      line.erase(0, line.find_first_not_of("0123456789", line.find_first_of("0123456789")));
    }
    std::ranges::replace_if(
        line, [](char c) { return c == ',' || c == '|' || c == ';'; }, ' ');
    if (trim(line).empty()) continue;
    std::vector<int>& row = diagram.emplace_back();
    std::istringstream words(line);
    for (std::string cell; words >> cell;) {
      if (++cells > kMostCells) throw Error("it is too large to be this diagram");
      row.push_back(read_cell(cell));
      marks_idle_steps |= row.back() == 0;
    }
  }
  if (diagram.size() < 2) throw Error("a diagram has a line for each stage, as in 'S2: . 1 2 3'");
  if (!marks_idle_steps) throw Error("it has no dots, so the steps cannot be lined up");
  even_out(diagram);
  return diagram;
}

std::string space_time_svg(const SpaceTime& diagram) {
  constexpr size_t kCell = 26;
  constexpr size_t kLeft = 62;
  constexpr size_t kTop = 22;
  constexpr std::array<std::string_view, 5> kFills = {"#cfe2f7", "#fde3bd", "#d3ecd0", "#f6d3dc",
                                                      "#e0d9f3"};
  const size_t steps = diagram.empty() ? 0 : diagram[0].size();
  const auto label = [](size_t x, size_t y, std::string_view colour, const std::string& text) {
    return fmt::format(R"(<text x="{}" y="{}" fill="{}">{}</text>)", x, y, colour, text);
  };
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="space-time" role="img" width="{0}" )"
      R"(viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" text-anchor="middle">)"
      R"(<title>Space-time diagram: {2} stages, {3} steps</title>)"
      R"(<rect width="{0}" height="{1}" fill="#fff"/>)",
      kLeft + steps * kCell + 6, kTop + diagram.size() * kCell + 6, diagram.size(), steps);
  svg += label(kLeft / 2, kTop - 7, "#555", "step");
  for (size_t step = 0; step < steps; ++step) {
    svg += label(kLeft + step * kCell + kCell / 2, kTop - 7, "#555", std::to_string(step + 1));
  }
  for (size_t stage = 0; stage < diagram.size(); ++stage) {
    const size_t y = kTop + stage * kCell;
    svg += "\n" + label(kLeft / 2, y + 17, "#111", fmt::format("stage {}", stage + 1));
    for (size_t step = 0; step < steps; ++step) {
      const int item = diagram[stage][step];
      const size_t x = kLeft + step * kCell;
      svg +=
          fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="{}" stroke="#999"/>)", x,
                      y, kCell, kCell, item == 0 ? "#fff" : kFills[(item - 1) % kFills.size()]);
      if (item != 0) svg += label(x + kCell / 2, y + 17, "#111", std::to_string(item));
    }
  }
  return svg + "</svg>\n";
}

}  // namespace grader::exam

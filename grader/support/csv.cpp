#include "support/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace grader {
namespace {

bool looks_like_formula(std::string_view text) {
  text = trim(text.substr(std::min(text.find_first_not_of('\''), text.size())));
  const bool is_number = text.size() > 1 && text.find_first_not_of("0123456789.", 1) == kNowhere;
  return text.starts_with('=') || text.starts_with('@') ||
         ((text.starts_with('+') || text.starts_with('-')) && !is_number);
}

struct Reader {
  std::string_view text;
  char separator;
  size_t at = 0;
  int line = 1;
  int unclosed_line = 0;
  int misquoted_lines = 0, last_misquoted_line = 0;

  std::string quoted() {
    std::string content;
    const int first_line = line;
    for (++at; at < text.size(); ++at) {
      if (text[at] == '"' && !text.substr(++at).starts_with('"')) return content;
      if (text[at] == '\n') ++line;
      content += text[at];
    }
    unclosed_line = first_line;
    return content;
  }

  CsvCell cell() {
    CsvCell cell{.begin = at};
    at = std::min(text.find_first_not_of(' ', at), text.size());
    const bool is_quoted = text.substr(at).starts_with('"');
    if (is_quoted) cell.text = quoted();
    cell.end = std::min(text.find_first_of(std::string{separator, '\n', '\r'}, at), text.size());
    const std::string_view bare = text.substr(at, cell.end - at);
    if (is_quoted ? !trim(bare).empty() : bare.find('"') != kNowhere) {
      misquoted_lines += std::exchange(last_misquoted_line, line) != line ? 1 : 0;
    }
    cell.text += bare;
    cell.text = std::string(trim(cell.text));
    if (cell.text.starts_with('\'') && looks_like_formula(cell.text)) cell.text.erase(0, 1);
    at = cell.end;
    return cell;
  }

  std::vector<CsvRow> rows() {
    std::vector<CsvRow> all;
    for (; at < text.size(); at += text.substr(at).starts_with("\r\n") ? 2 : 1, ++line) {
      CsvRow row{line, {cell()}};
      while (at < text.size() && text[at] == separator) {
        ++at;
        row.cells.push_back(cell());
      }
      const auto is_empty = [](const CsvCell& one) { return one.text.empty(); };
      if (!std::ranges::all_of(row.cells, is_empty)) all.push_back(std::move(row));
    }
    return all;
  }
};

// The most rows that have one width above 1, and that width.
std::pair<size_t, size_t> agreement(const std::vector<CsvRow>& rows) {
  std::map<size_t, size_t> by_width;
  std::pair<size_t, size_t> best;
  for (const CsvRow& row : rows) {
    const size_t width = row.cells.size();
    if (width > 1) best = std::max(best, {++by_width[width], width});
  }
  return best;
}

}  // namespace

std::string CsvRow::operator[](size_t column) const {
  return column < cells.size() ? cells[column].text : "";
}

Csv read_csv(std::string_view text) {
  const bool is_named = text.starts_with("sep=") && text.size() > 4;
  Csv best;
  int unclosed_line = -1;
  std::tuple<bool, int, std::pair<size_t, size_t>> best_fit;
  for (const char separator : is_named ? text.substr(4, 1) : "\t;,") {
    Reader reader{text, separator, is_named ? size_t{5} : 0};
    Csv csv{separator, reader.rows()};
    // The lines of a quoted cell, such as pasted code, may well agree on another separator. But
    // with that one the cell's quotes are out of place.
    const auto agreed = agreement(csv.rows);
    const std::tuple fit(agreed.first > 0, -reader.misquoted_lines, agreed);
    const bool is_last_resort = separator == ',' && !std::get<bool>(best_fit);
    if (unclosed_line < 0 || is_last_resort || fit > best_fit) {
      best_fit = fit;
      best = std::move(csv);
      unclosed_line = reader.unclosed_line;
    }
  }
  if (unclosed_line > 0)
    throw Error(fmt::format("the quote on line {} is never closed", unclosed_line));
  return best;
}

std::string csv_cell(std::string_view text, char separator) {
  const std::string guarded = (looks_like_formula(text) ? "'" : "") + std::string(text);
  const bool is_plain = guarded.find_first_of(std::string("\",;\t\r\n") + separator) == kNowhere;
  return is_plain ? guarded : '"' + replace_all(guarded, "\"", "\"\"") + '"';
}

std::string csv_line(const std::vector<std::string>& cells, char separator) {
  std::vector<std::string> written;
  for (const std::string& cell : cells) written.push_back(csv_cell(cell, separator));
  return join(written, {&separator, 1}) + "\n";
}

}  // namespace grader

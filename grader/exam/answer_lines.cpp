#include "exam/answer_lines.h"

#include <algorithm>
#include <map>
#include <optional>

#include "exam/answer_sheet.h"
#include "exam/typed_cells.h"
#include "support/csv.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/text.h"

namespace grader::exam {
namespace {

constexpr size_t kLongestNumber = 3;
constexpr size_t kLatestHeading = 8;

bool has_letter_at(std::string_view text, size_t at) {
  return at < text.size() && text[at] >= 'a' && text[at] <= 'z';
}

bool skip(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

void skip_any(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

// Each of these reads from the line in lower case, and leaves `rest` at the value.
bool read_field(std::string_view& rest, AnswerLine& line) {
  for (const char* name : {"format", "paper", "variant", "student", "seed"}) {
    std::string_view after = rest;
    if (!skip(after, name)) continue;
    skip_any(after, " \"");
    if (after.empty() || std::string_view(":=,;\t").find(after[0]) == kNowhere) return false;
    line.name = name;
    line.separator = after[0];
    rest = after.substr(1);
    return true;
  }
  return false;
}

bool read_label(std::string_view& rest, AnswerLine& line) {
  for (const std::string_view word : {"question", "problem", "q"}) skip(rest, word);
  skip_any(rest, " ");
  const size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
  if (digits == 0 || digits > kLongestNumber) return false;
  line.name = std::to_string(std::stoi(std::string(rest.substr(0, digits))));
  rest.remove_prefix(digits);

  // "3b", "3(b)", "3 b:" and "3.b:" name a part, while "3. B" and "3 a warp is" answer question 3.
  std::string_view part = rest;
  skip_any(part, " .-(");
  const bool is_attached = part.size() == rest.size();
  const bool is_closed = part.size() > 1 && std::string_view(":)=").find(part[1]) != kNowhere;
  const bool has_letter =
      has_letter_at(part, 0) && !has_letter_at(part, 1) && (is_attached || is_closed);
  if (has_letter) {
    line.name += part[0];
    rest = part.substr(1);
  }
  const size_t length = rest.size();
  const bool bracket = skip(rest, ")");
  skip_any(rest, " \"*");
  const bool full_stop = rest == "." || rest.starts_with(". ") || rest.starts_with(".\t");
  if (!rest.empty() && (full_stop || std::string_view(":=,;\t").find(rest[0]) != kNowhere) &&
      !(rest[0] == '=' && bracket)) {
    line.separator = rest[0];
    rest.remove_prefix(1);
    return true;
  }
  line.separator = bracket ? ')' : ' ';
  return bracket || (has_letter && line.name.back() != 'x' && rest.size() < length);
}

AnswerLine classified(const std::string& text, int number) {
  AnswerLine line{.number = number, .text = text};
  const std::string lower = lower_case(in_normal_width(text));
  std::string_view rest = lower;
  skip_any(rest, " \t");
  for (const char c : std::string_view(lower).substr(0, lower.size() - rest.size())) {
    line.indentation += c == '\t' ? 4 : 1;
  }
  skip(rest, "- ");
  skip_any(rest, "\"*");
  if (rest == "#" || rest.starts_with("# ")) {
    line.kind = AnswerLine::Kind::kComment;
  } else if (read_field(rest, line)) {
    line.kind = AnswerLine::Kind::kField;
  } else if (const bool is_mark = skip(rest, "mark "); read_label(rest, line)) {
    line.kind = is_mark ? AnswerLine::Kind::kSelfMark : AnswerLine::Kind::kLabel;
  }
  if (lower.find("**") < lower.size() - rest.size()) skip(rest, "**");
  skip_any(rest, " ");
  const std::u32string typed = code_points(text);
  line.value = trim(utf8_of(typed.substr(typed.size() - code_points(rest).size())));
  return line;
}

struct Columns {
  size_t label = kNowhere, answer = kNowhere;
};

// Those that a heading near the top names, if there is one.
std::optional<Columns> headed_columns(const std::vector<AnswerLine>& lines) {
  for (size_t i = 0; i < std::min(lines.size(), kLatestHeading); ++i) {
    const std::string line = replace_all(lower_case(lines[i].text), "\"", "");
    for (const char separator : {',', ';', '\t'}) {
      const std::vector<std::string> cells = split(line, separator);
      Columns columns;
      for (size_t column = cells.size(); column-- > 0;) {
        const std::string_view name = trim(cells[column]);
        if (name == "part" || name == "label" || name == "question") columns.label = column;
        if (name == "answer" || name == "response") columns.answer = column;
      }
      if (columns.label != kNowhere && columns.answer != kNowhere) return columns;
    }
  }
  return std::nullopt;
}

std::vector<AnswerLine> lines_of_table(std::string_view text,
                                       const std::optional<Columns>& headed) {
  const Csv table = read_csv(text);
  std::vector<AnswerLine> lines;
  size_t width = 0;
  for (const CsvRow& row : table.rows) {
    std::vector<std::string> cells;
    for (const CsvCell& cell : row.cells) {
      if (!cell.text.empty()) cells.push_back(cell.text);
    }
    AnswerLine line = classified((headed ? row[headed->label] : cells[0]) + ":", row.line);
    if (line.kind == AnswerLine::Kind::kText) {
      width = std::max(width, row.cells.size());
      continue;
    }
    // Unquoted, "3,57" falls into two cells.
    const bool spills = !headed || (row.cells.size() > width && headed->label == 0 && width == 2);
    line.value = spills ? join({cells.begin() + 1, cells.end()}, {&table.separator, 1})
                        : row[headed->answer];
    lines.push_back(line);
  }
  return lines;
}

}  // namespace

std::vector<AnswerLine> answer_lines(std::string_view saved) {
  if (saved.size() > kLargestAnswerFile) {
    throw Error("An answer file may hold " + byte_size(kLargestAnswerFile) + " at most.");
  }
  std::string text = replace_all(saved, "\u00A0", " ");
  const bool is_binary = std::erase(text, '\0') > saved.size() / 20;
  if (is_binary || text.starts_with("PK\3") || text.starts_with("%PDF") ||
      text.starts_with("{\\rtf")) {
    throw Error("This is not plain text. Save the answers as a .txt or .csv file.");
  }
  std::vector<AnswerLine> lines;
  for (const std::string& line : split_lines(text)) {
    lines.push_back(classified(line, static_cast<int>(lines.size()) + 1));
  }
  const std::optional<Columns> headed = headed_columns(lines);
  const bool is_table = headed || std::string_view(",;\t").find(usual_separator(lines)) != kNowhere;
  return is_table ? lines_of_table(text, headed) : lines;
}

bool holds_answers(const std::vector<AnswerLine>& lines) {
  return std::ranges::any_of(lines, [](const AnswerLine& line) {
    if (line.kind == AnswerLine::Kind::kText) return !trim(line.text).empty();
    return line.kind != AnswerLine::Kind::kComment && line.kind != AnswerLine::Kind::kField &&
           !line.value.empty();
  });
}

char usual_separator(const std::vector<AnswerLine>& lines) {
  size_t margin = kNowhere;
  for (const AnswerLine& line : lines) {
    if (line.kind == AnswerLine::Kind::kLabel) margin = std::min(margin, line.indentation);
  }
  std::map<char, int> uses;
  char usual = ':';
  for (const AnswerLine& line : lines) {
    if (line.kind != AnswerLine::Kind::kLabel || line.indentation > margin + 1) continue;
    if (++uses[line.separator] > uses[usual]) usual = line.separator;
  }
  return usual;
}

}  // namespace grader::exam

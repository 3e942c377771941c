#include "classroom/gradebook.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "classroom/pairing.h"
#include "support/error.h"
#include "support/ranges.h"
#include "support/text.h"

namespace grader {
namespace {

// Canvas writes "Lab 1 (123)", and Blackboard "Lab 1 [Total Pts: 10 Score] |123456".
std::string title_in(const std::string& written) {
  const std::string heading = exam::in_normal_width(written);
  const size_t mark = heading.ends_with(')') ? heading.rfind('(') : heading.rfind('|');
  const bool has_id =
      mark != kNowhere && heading.find_first_not_of("0123456789) ", mark + 1) == kNowhere;
  if (!has_id) return written;
  return std::string(
      trim(heading.substr(0, heading[mark] == '|' ? std::min(heading.rfind('['), mark) : mark)));
}

std::string plain(const std::string& title) {
  std::string text = lower_case(exam::in_normal_width(replace_all(title, "\u00A0", "")));
  std::erase_if(text, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return text;
}

std::vector<size_t> columns_titled(const std::vector<std::string>& headings,
                                   const std::set<std::string>& titles) {
  std::vector<size_t> columns;
  for (size_t i = 0; i < headings.size(); ++i) {
    if (!headings[i].empty() &&
        (titles.contains(plain(headings[i])) || titles.contains(plain(title_in(headings[i])))))
      columns.push_back(i);
  }
  return columns;
}

// In the languages whose words we know; elsewhere the instructor names the column.
const std::set<std::string> kGradeTitles = {
    "grade", "mark", "score", "bewertung", "note", "calificación", "valutazione", "cijfer", "nota"};
const std::set<std::string> kMaximumTitles = {"maximumgrade", "bestwertung", "notemaximale",
                                              "calificaciónmáxima"};

std::vector<size_t> likely_columns(const std::vector<std::string>& headings) {
  std::vector<size_t> columns;
  for (size_t i = 0; i < headings.size(); ++i) {
    const std::string title = plain(title_in(headings[i]));
    if (title_in(headings[i]) != headings[i] && title != "total" && title != "weightedtotal")
      columns.push_back(i);
  }
  return columns.empty() ? columns_titled(headings, kGradeTitles) : columns;
}

}  // namespace

Gradebook::Gradebook(const fs::path& file, const Assignment& assignment)
    : roster_(read_roster(file)) {
  const std::vector<std::string> headings = roster_.headings();
  const std::string& named = assignment.gradebook_column;
  std::vector<size_t> columns =
      columns_titled(headings, {plain(named.empty() ? assignment.title : named)});
  if (columns.empty() && named.empty()) {
    for (size_t item = 0; item < assignment.items.size(); ++item) {
      const std::vector<size_t> own =
          columns_titled(headings, {plain(assignment.items[item].name)});
      if (own.size() == 1) {
        targets_.push_back({own[0], item});
      } else {
        without_column_.push_back(assignment.items[item].name);
      }
    }
    if (!targets_.empty()) return;
    without_column_.clear();
    columns = likely_columns(headings);
  }
  if (columns.size() == 1) {
    targets_ = {{columns[0]}};
    return;
  }
  std::vector<std::string> choices;
  for (size_t i = 0; i < headings.size(); ++i) {
    if (!includes(roster_.identity_columns, i)) choices.push_back(headings[i]);
  }
  throw Error(
      fmt::format("cannot tell which column of {} takes the marks. Give --column one of: '{}'",
                  file.string(), join(choices, "', '")));
}

std::vector<std::string> Gradebook::filled_columns() const {
  std::vector<std::string> titles;
  for (const Target& target : targets_)
    titles.push_back(title_in(roster_.headings()[target.column]));
  return titles;
}

std::optional<double> Gradebook::maximum(const Target& target, const CsvRow& row) const {
  const std::vector<std::string> headings = roster_.headings();
  const std::string heading = exam::in_normal_width(headings[target.column]);
  std::string stated;
  if (roster_.points_row) {
    stated = roster_.table.rows[*roster_.points_row][target.column];
  } else if (const size_t open = heading.rfind('[');
             open != kNowhere && heading.find('|', open) != kNowhere) {
    stated = heading.substr(std::min(heading.find_first_of("0123456789]", open), heading.size()));
    stated = stated.substr(0, stated.find_first_not_of("0123456789.,"));
    // Blackboard writes no needless decimals, so "1,000" is a thousand.
    if (stated.size() > 4 && stated[stated.size() - 4] == ',') stated.erase(stated.size() - 4, 1);
  } else if (const std::vector<size_t> own = columns_titled(headings, kMaximumTitles);
             !own.empty()) {
    stated = row[own[0]];
  } else if (roster_.system == Layout::kMoodle) {
    stated = row[target.column + 1];
  }
  const std::optional<double> most = exam::parse_points(stated);
  return most > 0 ? most : std::nullopt;
}

std::string Gradebook::filled(const ClassRecord& record, const MarksTable& marks,
                              Notices& notices) const {
  std::vector<Student> students;
  for (const StudentRecord& student : record.students) students.push_back(student.who);
  const auto found = pair_with_roster(roster_, students, record.layout, notices);
  for (const std::string& item : without_column_)
    notices.push_back({"", item, "has no column of its own in the gradebook, and is left out"});
  std::vector<Target> targets = targets_;
  std::ranges::sort(targets, {}, &Target::column);
  // Moodle reads a dot in every language. Elsewhere, semicolons mean that decimals take commas.
  const bool takes_commas = roster_.table.separator == ';' && roster_.system != Layout::kMoodle;
  std::set<const StudentRecord*> placed;
  std::string text;
  size_t copied = 0;
  for (size_t i = 0; i < found.size(); ++i) {
    if (!found[i]) continue;
    const StudentRecord& student = record.students[*found[i]];
    placed.insert(&student);
    const CsvRow& row = roster_.table.rows[roster_.people[i].row];
    const MarksRow marked = marks.row(student);
    size_t cells = row.cells.size();
    for (const Target& target : targets) {
      const Mark& mark = target.item ? marked.marks[*target.item] : marked.total;
      const double out_of = target.item ? marks.out_of(*target.item) : marks.total_out_of();
      if (!mark.value || marked.is_absent || out_of <= 0 || lower_case(row[target.column]) == "ex")
        continue;
      const std::optional<double> most = maximum(target, row);
      if (!most) {
        notices.push_back(
            {"", "",
             fmt::format("the gradebook states no maximum for '{}', so its marks are out of {}",
                         roster_.headings()[target.column], exam::points_text(out_of))});
      }
      std::string value = exam::points_text(*mark.value * most.value_or(out_of) / out_of);
      if (takes_commas) value = replace_all(value, ".", ",");
      const std::optional<double> before = exam::parse_points(row[target.column]);
      if (before && before != exam::parse_points(value)) {
        notices.push_back(
            {student.who.id, "",
             fmt::format("had {} in the gradebook, which becomes {}", row[target.column], value)});
      }
      const size_t row_end = row.cells.back().end;
      const CsvCell cell = target.column < row.cells.size() ? row.cells[target.column]
                                                            : CsvCell{"", row_end, row_end};
      text.append(roster_.text, copied, cell.begin - copied);
      for (; cells <= target.column; ++cells) text += roster_.table.separator;
      text += cell.end > cell.begin && roster_.text[cell.begin] == '"' ? '"' + value + '"' : value;
      copied = cell.end;
    }
  }
  for (const StudentRecord& student : record.students) {
    if (!placed.contains(&student) && !marks.row(student).is_absent) {
      notices.push_back(
          {student.who.id, "", "has no row in the gradebook; enter the mark by hand"});
    }
  }
  return from_utf8(text + roster_.text.substr(copied), roster_.encoding);
}

}  // namespace grader

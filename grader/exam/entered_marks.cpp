#include "exam/entered_marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "exam/units.h"
#include "support/csv.h"
#include "support/error.h"
#include "support/text.h"

namespace grader::exam {
namespace {

// A spreadsheet's cell holds 32,767 characters, and the feedback page has the whole answer.
constexpr size_t kLongestQuotation = 8000;

size_t column_of(const CsvRow& header, const std::string& name) {
  const auto cell = std::ranges::find_if(
      header.cells, [&](const CsvCell& one) { return words_of(one.text) == words_of(name); });
  return cell == header.cells.end() ? std::string::npos : cell - header.cells.begin();
}

}  // namespace

EnteredMarks::EnteredMarks(fs::path file,
                           const std::function<std::string(const std::string&)>& id_of)
    : file_(std::move(file)) {
  if (!fs::exists(file_)) return;
  int line = 1;
  try {
    const Csv table = read_csv(read_text(file_));
    separator_ = table.separator;
    const auto header = std::ranges::find_if(table.rows, [](const CsvRow& row) {
      return std::max({column_of(row, "student"), column_of(row, "part"),
                       column_of(row, "mark")}) != std::string::npos;
    });
    if (header == table.rows.end()) throw Error("no row names the columns student, part and mark.");
    for (auto row = header + 1; row != table.rows.end(); ++row) {
      line = row->line;
      const auto cell = [&](const std::string& name) { return (*row)[column_of(*header, name)]; };
      if (cell("mark").empty() && cell("part").empty()) continue;
      if (cell("mark") == (*header)[column_of(*header, "mark")]) continue;
      Row entry{line, std::nullopt, cell("out of"), cell("why"), cell("answer"), cell("comment")};
      if (!cell("mark").empty()) entry.mark = read_mark(cell("mark"));
      Row& kept = rows_[id_of(cell("student"))][lower_case(cell("part"))];
      if (kept.mark && entry.mark && kept.mark != entry.mark) {
        throw Error(fmt::format("line {} gives this part another mark.", kept.line));
      }
      if (!kept.mark) kept = entry;
    }
  } catch (const Error& error) {
    throw Error(fmt::format("{}:{}: {}", file_.string(), line, error.what()));
  }
}

Marks EnteredMarks::of(const std::string& student) const {
  Marks marks;
  if (!rows_.contains(student)) return marks;
  for (const auto& [label, row] : rows_.at(student)) {
    if (row.mark) marks[label] = *row.mark;
  }
  return marks;
}

void EnteredMarks::check(const std::string& student, const Paper& paper) const {
  for (const auto& [label, mark] : of(student)) {
    try {
      check_marks(paper, {{label, mark}});
    } catch (const Error& error) {
      throw Error(
          fmt::format("{}:{}: {}", file_.string(), rows_.at(student).at(label).line, error.what()));
    }
  }
}

std::vector<std::string> EnteredMarks::students_with_marks() const {
  std::vector<std::string> students;
  for (const auto& [student, rows] : rows_) {
    if (!of(student).empty()) students.push_back(student);
  }
  return students;
}

std::vector<std::string> EnteredMarks::update(const std::string& student,
                                              const MarkedPaper& marked) {
  std::map<std::string, Row>& rows = rows_[student];
  // A run with another seed may have listed parts that this paper lacks.
  std::erase_if(rows,
                [](const auto& row) { return !row.second.mark && row.second.comment.empty(); });
  std::vector<std::string> notes;
  for (const PartMark& mark : marked.parts) {
    Row& row = rows[mark.label];
    const std::string answer = printable(mark.answer.substr(0, kLongestQuotation));
    if (row.mark && !row.answer.empty() && words_of(row.answer) != words_of(answer)) {
      notes.push_back(fmt::format("{} has changed the answer to {} since its mark was entered.",
                                  printable(student), mark.label));
    } else {
      row.answer = answer;
    }
    row.out_of = points_text(mark.out_of);
    if (!mark.points) row.why = mark.feedback.empty() ? "free text" : mark.feedback;
    if (mark.points && !row.mark && row.comment.empty()) rows.erase(mark.label);
  }
  return notes;
}

void EnteredMarks::save() const {
  // By question, since that is how a pile of scripts is marked evenly.
  std::map<std::tuple<long, std::string, std::string>, std::string> lines;
  for (const auto& [student, rows] : rows_) {
    for (const auto& [label, row] : rows) {
      const std::string mark =
          row.mark ? replace_all(points_text(*row.mark), ".", separator_ == ';' ? "," : ".") : "";
      lines[{std::strtol(label.c_str(), nullptr, 10), label, student}] = csv_line(
          {student, label, row.out_of, mark, row.comment, row.why, row.answer}, separator_);
    }
  }
  std::string text =
      "\uFEFF" +
      csv_line({"student", "part", "out of", "mark", "comment", "why", "answer"}, separator_);
  for (const auto& [order, line] : lines) text += line;
  write_file(file_, text);
}

}  // namespace grader::exam

#include <fmt/format.h>

#include "classroom/archives.h"
#include "cli/classroom/class_command.h"
#include "cli/exam/exam_commands.h"
#include "exam/class_marks.h"
#include "support/error.h"
#include "support/text.h"

namespace grader {
namespace {

exam::Paper paper_answered(const Arguments& arguments, const exam::SheetHeader& header) {
  const exam::Bank bank = bank_of(arguments);
  const uint64_t seed = arguments.seed.value_or(header.seed.value_or(0));
  exam::Paper paper = exam::make_paper(bank, arguments.value("PAPER"), seed);
  if (arguments.seed && header.seed && seed != *header.seed) {
    throw Error(
        fmt::format("These answers are for seed {}, and --seed is {}.", *header.seed, seed));
  }
  const bool is_personal =
      header.variant.empty() ? arguments.has("--personal") : !header.allows(paper);
  if (!is_personal || !arguments.seed) return paper;
  if (header.student.empty() && header.variant.empty()) {
    throw Error("With --personal, the file needs a line 'student: ID'.");
  }
  if (header.student.empty()) return paper;
  return exam::make_paper(bank, paper.name, exam::personal_seed(seed, paper.name, header.student));
}

exam::Marks entered_marks(const Arguments& arguments, exam::AnswerSheet& sheet) {
  exam::Marks marks;
  if (!sheet.self_marks.empty()) {
    // Whoever passes a seed that the file does not name is marking somebody else's work.
    const bool is_practice = !arguments.seed || sheet.header.seed;
    if (is_practice) marks = sheet.self_marks;
    sheet.notes.emplace_back(is_practice
                                 ? "Marks shown as entered may be the student's own, from the file."
                                 : "The marks written in the file do not count; use --mark.");
  }
  for (const std::string& entry : arguments.values("--mark")) {
    const size_t equals = entry.find('=');
    if (equals == kNowhere) throw Error("--mark takes a part and its points, as in 4d=2.5.");
    marks[lower_case(trim(entry.substr(0, equals)))] = exam::read_mark(entry.substr(equals + 1));
  }
  return marks;
}

int grade_into_gradebook(Arguments arguments, const fs::path& answers) {
  if (arguments.has("--mark")) {
    throw Error("For a gradebook, enter marks in papers/PAPER/marks.csv under --out.");
  }
  arguments.given["CLASS"] = {answers.string()};
  return grade_class_papers(arguments);
}

// A late script joins the gradebook as a class of one.
int grade_one_into_gradebook(const Arguments& arguments, const fs::path& file,
                             const std::string& text) {
  const std::string named = exam::read_header(text).student;
  const std::string student = exam::file_stem_for(named.empty() ? file.stem().string() : named);
  const ScratchFolder folder;
  write_file(folder / student / "answers.txt", text);
  return grade_into_gradebook(arguments, folder.path());
}

}  // namespace

int grade_paper(const Arguments& arguments) {
  const fs::path path = arguments.value("ANSWERS");
  if (fs::is_directory(path) || has_archive_name(path))
    return grade_into_gradebook(arguments, path);
  const std::string text = read_text(path, exam::kLargestAnswerFile);
  if (arguments.has("--out")) return grade_one_into_gradebook(arguments, path, text);
  const exam::Paper paper = paper_answered(arguments, exam::read_header(text));
  exam::AnswerSheet sheet = exam::read_answers(text, paper);
  const exam::Marks entered = entered_marks(arguments, sheet);
  const exam::MarkedPaper marks = exam::mark_paper(paper, sheet, entered);

  fmt::print("{}, seed {}\n\n", printable(paper.title), paper.seed);
  for (const exam::Question* question : paper.questions()) {
    const exam::PartMark& first = marks.part(question->parts[0].label);
    if (first.verdict == exam::Verdict::kNotChosen && first.feedback.empty()) continue;
    fmt::print("{}. {}\n", question->number, printable(question->title));
    for (const exam::Part& part : question->parts) show_mark(part, marks.part(part.label));
    if (arguments.has("--solutions")) show_solution(*question, /*with_models=*/true);
  }
  const int status = report_total(arguments, paper, marks);
  if (marks.unmarked > 0)
    fmt::print("Enter marks with --mark PART=POINTS; --solutions shows the rubrics.\n");
  return status;
}

}  // namespace grader

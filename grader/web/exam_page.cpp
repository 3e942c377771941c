#include "web/exam_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "exam/marking.h"
#include "exam/pages.h"
#include "support/ranges.h"
#include "support/text.h"
#include "web/request.h"

namespace grader::web {
namespace {

using exam::Part;
using exam::points_note;
using exam::points_text;

struct Attempt {
  Attempt(const Site& site, const std::string& name, uint64_t seed)
      : paper(exam::make_paper(site.bank(), name, seed)),
        file(exam::attempt_path(site.workspace()->folder(), paper)) {}

  [[nodiscard]] exam::AnswerSheet read() const { return exam::read_attempt(file, paper); }

  exam::Paper paper;
  fs::path file;
};

Html prose(const Site& site, const std::string& markdown) {
  return site.markdown(markdown, site.course().root / "lectures/question");
}

Html choices(const Site& site, const Part& part, const std::string& answer) {
  const std::vector<std::string> chosen = split(lower_case(replace_all(answer, ",", " ")), ' ');
  Html options;
  for (const exam::Option& option : part.options) {
    const bool checked = includes(chosen, lower_case(option.name));
    options += html(R"(<label class="option"><input type="{0}" name="{1}" value="{2}"{3}>
<b>{2}</b><div>{4}</div></label>)",
                    part.several ? "checkbox" : "radio", part.label, option.name,
                    checked ? " checked" : "", prose(site, option.text));
  }
  return options;
}

Html answer_field(const Site& site, const Part& part, const std::string& answer) {
  if (!part.options.empty()) return choices(site, part, answer);
  const Html names =
      html(R"(name="{0}" aria-label="Answer to {0}" autocomplete="off")", part.label);
  if (!part.takes_many_lines()) return html(R"(<input {} value="{}">)", names, answer);
  const std::string& start = answer.empty() ? part.start : answer;
  return html("<textarea {} rows=\"{}\"{}>\n{}</textarea>", names,
              std::max<size_t>(split_lines(start).size() + 1, 4),
              html_if(!part.is_free_text(), R"( class="mono" spellcheck="false")"), start);
}

Html question_html(const Site& site, const exam::Question& question,
                   const exam::AnswerSheet& sheet) {
  Html parts;
  for (const Part& part : question.parts) {
    Html ask = html_if(question.parts.size() > 1, "<b>{}</b>", part.label);
    ask += html_around("<div>{}</div>", prose(site, part.ask));
    parts += html(
        R"(<div class="part" role="group" aria-label="Part {0}">{1}{2}{3}<div id="mark-{0}"></div></div>)",
        part.label, html_around(R"(<div class="ask">{}</div>)", ask),
        answer_field(site, part, sheet.answer_to(part)),
        html_if(!part.is_free_text(), R"(<p class="how">Give {}.</p>)", part.how));
  }
  return html(
      R"(<article class="question"><h3>{0}. {1}{2}</h3>{3}{4}<div id="solution-{0}"></div></article>)",
      question.number, question.title, points_note(question.points()), prose(site, question.text),
      parts);
}

Html self_marking(const Site& site, const Part& part, const exam::PartMark& mark) {
  Html criteria;
  for (const exam::Criterion& criterion : part.rubric)
    criteria += html("<li>{}{}</li>", points_note(criterion.points), prose(site, criterion.text));
  return html(R"({}{}<label>Mark yourself:
<input type="number" data-label="{}" min="0" max="{}" step="any" value="{}"></label>)",
              prose(site, part.shown_key), html_around("<ul>{}</ul>", criteria), part.label,
              points_text(part.points), mark.points ? points_text(*mark.points) : "");
}

Html mark_html(const Site& site, const Part& part, const exam::PartMark& mark) {
  if (mark.verdict == exam::Verdict::kNotChosen) return {};
  const bool full = mark.points == mark.out_of;
  const Html headline = mark.points
                            ? html("{} {}: {} of {}", full ? "✓" : "✗", to_string(mark.verdict),
                                   points_text(*mark.points), points_text(mark.out_of))
                            : html("{}", to_string(mark.verdict));
  return html(R"(<div class="note {}"><strong>{}</strong>{}{}</div>)", full ? "right" : "cost",
              headline, html_around(R"(<p class="detail">{}</p>)", mark.feedback),
              part.is_free_text() ? self_marking(site, part, mark) : Html());
}

Html solution_html(const Site& site, const exam::Question& question) {
  std::string markdown;
  for (const Part& part : question.parts)
    markdown += fmt::format("**{}.**{}{}\n\n", part.label, part.takes_many_lines() ? "\n\n" : " ",
                            part.shown_key);
  markdown += question.solution;
  if (!question.see.empty())
    markdown += fmt::format("\n\nSee [{}]({}).", question.see_text, question.see);
  return html("<details><summary>Solution</summary>{}</details>", prose(site, markdown));
}

}  // namespace

Page exam_page(const Site& site, const exam::PaperTemplate& paper, const Fields& query) {
  const uint64_t seed = query.contains("seed") ? number_in<uint64_t>(query, "seed") : 0;
  const Attempt attempt(site, paper.name, seed);
  const exam::AnswerSheet sheet = attempt.read();
  Html sections;
  for (const exam::Section& section : attempt.paper.sections) {
    sections += html("{}{}", html_around("<h2>{}</h2>", section.title), prose(site, section.text));
    for (const exam::Question& question : section.questions)
      sections += question_html(site, question, sheet);
  }
  const Html body = html(R"(<main id="content" class="prose paper" data-paper="{}" data-seed="{}">
<p class="eyebrow">{} points{}</p><h1>{}</h1>{}{}
<div class="hand-in"><button id="mark" class="primary">Mark my answers</button>
<strong id="total" role="status"></strong><span id="status" role="status"></span>
<a href="?seed={}">Again with other numbers</a></div></main>)",
                         paper.name, seed, points_text(attempt.paper.points()),
                         html_if(paper.minutes > 0, " · {} minutes", paper.minutes), paper.title,
                         prose(site, attempt.paper.instructions), sections, seed + 1);
  return {.title = paper.title, .body = body, .script = "exam.js"};
}

Fields save_answer(const Site& site, const Fields& request) {
  const Attempt attempt(site, required(request, "paper"), number_in<uint64_t>(request, "seed"));
  const Part* part = attempt.paper.part(required(request, "label"));
  if (part == nullptr) throw Error("the paper has no such part");
  static std::mutex writing;
  const std::lock_guard lock(writing);
  exam::AnswerSheet sheet = attempt.read();
  // Writing the file anew would lose whatever was added to it by hand.
  const bool edited =
      fs::exists(attempt.file) && read_text(attempt.file) != write_answers(sheet, attempt.paper);
  if (request.contains("points")) {
    const auto points = number_in<double>(request, "points");
    if (!(points >= 0 && points <= part->points))
      throw Error(fmt::format("a mark must be from 0 to {}", points_text(part->points)));
    sheet.self_marks[part->label] = points;
  } else {
    sheet.self_marks.erase(part->label);
    sheet.answers[part->label] = trim(required(request, "answer"));
  }
  const std::string contents = write_answers(sheet, attempt.paper);
  if (contents.size() > exam::kLargestAnswerFile)
    throw Error("the answers are longer than " + byte_size(exam::kLargestAnswerFile));
  const std::string kept = edited ? "; the file as you edited it is kept as " +
                                        site.workspace()->back_up(attempt.file).string()
                                  : "";
  write_file(attempt.file, contents);
  return {{"status", "Saved" + kept}};
}

Fields mark_attempt(const Site& site, const Fields& request) {
  const Attempt attempt(site, required(request, "paper"), number_in<uint64_t>(request, "seed"));
  const exam::AnswerSheet sheet = attempt.read();
  const exam::MarkedPaper marks = exam::mark_paper(attempt.paper, sheet, sheet.self_marks);
  Fields pieces = {{"total", html("{}", marks.summary()).str()}};
  for (const exam::Question* question : attempt.paper.questions()) {
    for (const Part& part : question->parts)
      pieces["mark-" + part.label] = mark_html(site, part, marks.part(part.label)).str();
    pieces[fmt::format("solution-{}", question->number)] = solution_html(site, *question).str();
  }
  return pieces;
}

}  // namespace grader::web

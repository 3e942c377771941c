#include "exam/pages.h"

#include <fmt/core.h>

#include <algorithm>

#include "exam/space_time.h"
#include "exam/standalone_page.h"
#include "support/error.h"
#include "support/expression.h"
#include "support/text.h"

namespace grader::exam {
namespace {

std::string html(const std::string& markdown) {
  // A sheet of paper has nowhere to link to.
  const auto no_link = [](const std::string&, bool) { return std::string(); };
  return markdown_to_html(
      markdown, {.rewrite_link = no_link, .render_code = draw_space_time, .heading_ids = false});
}

std::string div(std::string_view style, const std::string& content) {
  return content.empty() ? "" : fmt::format("<div class=\"{}\">{}</div>\n", style, content);
}

std::string points_note(double points) {
  return fmt::format(R"(<span class="points">{} {}</span>)", points_text(points),
                     points == 1 ? "point" : "points");
}

std::string ruled_lines(size_t count) {
  std::string lines;
  for (size_t i = 0; i < count; ++i) lines += "<hr>";
  return div("lines", lines);
}

std::string options_list(const Part& part) {
  std::string items;
  for (const Option& option : part.options) {
    if (option.text.empty()) continue;
    items += div("option", "<b>" + option.name + "</b>" + html(option.text));
  }
  return items;
}

std::string room_to_answer(const Part& part) {
  switch (part.kind) {
    case Kind::kDefinition:
      return ruled_lines(2);
    case Kind::kShortAnswer:
      return ruled_lines(4);
    case Kind::kEssay:
      return ruled_lines(8);
    case Kind::kPipeline:
      return space_time_svg(SpaceTime(part.grid_rows, std::vector<int>(part.grid_columns)));
    case Kind::kCode:
      return fmt::format(R"(<div class="code-box" style="height:{}mm"></div>)",
                         std::min<size_t>(6 * split_lines(part.start).size() + 24, 120));
    default:
      return "";
  }
}

// `beside` stands to the right of what is asked, and `below` under it.
std::string part_html(const Question& question, const Part& part, const std::string& beside,
                      const std::string& below) {
  const bool alone = question.parts.size() == 1;
  const std::string label = alone ? "" : fmt::format("<b>({})</b>", part.label.back());
  const std::string how = part.is_free_text() ? "" : "Give " + escape_html(part.how) + ". ";
  const std::string asked = html(part.ask) + options_list(part) +
                            div("how", how + (alone ? "" : points_note(part.points)));
  return div("part", div("asked", label + div("ask", asked) + beside) + div("below", below));
}

std::string question_html(const Question& question, const std::string& body) {
  return fmt::format("<article><h3>{}. {}{}</h3>\n{}{}</article>\n", question.number,
                     escape_html(question.title), points_note(question.points()),
                     div("text", html(question.text)), body);
}

std::string section_html(const Section& section, const std::string& body) {
  const std::string heading = section.title.empty()
                                  ? ""
                                  : fmt::format("<h2>{}{}</h2>\n", escape_html(section.title),
                                                points_note(section.points()));
  return fmt::format("<section{}>{}{}{}</section>\n",
                     section.answer == 0 ? "" : R"( class="choice")", heading,
                     div("text", html(section.text)), body);
}

std::string heading(const Paper& paper, const std::string& kind, std::vector<std::string> facts) {
  facts.push_back("variant " + paper.variant);
  std::erase(facts, "");
  return fmt::format("<header><h1>{}{}</h1><p>{}</p></header>\n", escape_html(paper.title),
                     kind.empty() ? "" : ": " + kind, escape_html(join(facts, " · ")));
}

std::string marks_grid(const Paper& paper) {
  if (paper.sections.size() < 2) return "";
  std::string titles;
  std::string boxes;
  const auto column = [&](const std::string& title, double points) {
    titles += "<th>" + escape_html(title) + "</th>";
    boxes += "<td>/ " + points_text(points) + "</td>";
  };
  for (const Section& section : paper.sections) column(section.title, section.points());
  column("Total", paper.points());
  return fmt::format(R"(<table class="marks"><tr>{}</tr><tr>{}</tr></table>)", titles, boxes);
}

std::string blank_section(const Section& section) {
  const bool one_essay =
      section.answer == 1 &&
      std::all_of(section.questions.begin(), section.questions.end(), [](const Question& question) {
        return question.parts.size() == 1 && question.parts[0].is_free_text();
      });
  std::string body;
  for (const Question& question : section.questions) {
    std::string parts;
    for (const Part& part : question.parts) {
      parts += part_html(question, part, part.takes_many_lines() ? "" : div("box", " "),
                         one_essay ? "" : room_to_answer(part));
    }
    body += question_html(question, parts);
  }
  if (one_essay) body += div("chosen", "I answer question" + div("box", " ")) + ruled_lines(9);
  return section_html(section, body);
}

std::string blank_paper(const Paper& paper, const std::string& student) {
  std::string body = heading(paper, "",
                             {paper.minutes == 0 ? "" : fmt::format("{} minutes", paper.minutes),
                              points_text(paper.points()) + " points"});
  body +=
      div("who", fmt::format("Name<span></span>Student ID<span>{}</span>", escape_html(student)));
  body += div("instructions", html(paper.instructions)) + marks_grid(paper);
  for (const Section& section : paper.sections) body += blank_section(section);
  return div("paper", body + div("end", "End of the paper"));
}

std::string key_below(const Part& part) {
  std::string below = part.takes_many_lines() ? div("model", html(part.shown_key)) : "";
  std::string rubric;
  for (const Criterion& criterion : part.rubric) {
    rubric += div("option", "<b>" + points_text(criterion.points) + "</b>" + html(criterion.text));
  }
  below += div("rubric", rubric);
  for (const Mistake& mistake : part.mistakes) {
    const bool is_number = part.kind == Kind::kCount || part.kind == Kind::kNumber;
    const std::string answer = is_number ? number_text(evaluate(mistake.answer)) : mistake.answer;
    below += div("mistake", html(fmt::format("Not `{}`: {}", answer, mistake.why)));
  }
  return below;
}

std::string mark_below(const PartMark& mark) {
  std::string below;
  if (!mark.answer.empty()) below = "<pre class=\"answer\">" + escape_html(mark.answer) + "</pre>";
  return below + div("feedback", escape_html(mark.feedback));
}

}  // namespace

std::string paper_page(const Paper& paper, const std::string& student) {
  return standalone_page(paper.title, blank_paper(paper, student), "Variant " + paper.variant);
}

std::string class_papers_page(const std::vector<StudentPaper>& papers) {
  std::string body;
  for (const StudentPaper& one : papers) body += blank_paper(one.paper, one.student);
  return standalone_page(papers.empty() ? "" : papers[0].paper.title, body, "");
}

std::string key_page(const Paper& paper, const std::string& student) {
  std::string body = heading(paper, "key", {student, fmt::format("seed {}", paper.seed)});
  std::string overview;
  for (const Part* part : paper.parts()) {
    if (part->takes_many_lines()) continue;
    overview += div("option", "<b>" + part->label + "</b>" + html(part->shown_key));
  }
  body += div("overview", overview);
  for (const Section& section : paper.sections) {
    std::string questions;
    for (const Question& question : section.questions) {
      std::string parts;
      for (const Part& part : question.parts) {
        const std::string box = part.takes_many_lines() ? "" : div("box key", html(part.shown_key));
        parts += part_html(question, part, box, key_below(part));
      }
      parts +=
          div("solution", html(question.solution)) + div("see", escape_html(question.see_text));
      questions += question_html(question, parts);
    }
    body += section_html(section, questions);
  }
  return standalone_page(paper.title + ": key", div("paper marked", body),
                         "Key to variant " + paper.variant);
}

std::string feedback_page(const Paper& paper, const MarkedPaper& marks,
                          const std::string& student) {
  std::string body = heading(paper, marks.summary(), {student});
  for (const std::string& note : marks.notes) body += div("feedback", escape_html(note));
  for (const Section& section : paper.sections) {
    std::string questions;
    for (const Question& question : section.questions) {
      std::string parts;
      for (const Part& part : question.parts) {
        const PartMark& mark = marks.part(part.label);
        const std::string score =
            fmt::format("{} / {}<br>{}", mark.points ? points_text(*mark.points) : "?",
                        points_text(mark.out_of), replace_all(to_string(mark.verdict), "-", " "));
        parts += part_html(question, part, div("box key", score), mark_below(mark));
      }
      questions += question_html(question, parts + div("see", escape_html(question.see_text)));
    }
    body += section_html(section, questions);
  }
  return standalone_page(paper.title + ": marks", div("paper marked", body),
                         "Variant " + paper.variant);
}

std::optional<std::string> draw_space_time(const CodeBlock& block) {
  if (block.info != "space-time") return std::nullopt;
  try {
    return space_time_svg(read_space_time(block.code));
  } catch (const Error&) {
    return std::nullopt;  // It shows as text.
  }
}

void write_practice_papers(const Bank& bank, const fs::path& folder) {
  for (const PaperTemplate& source : bank.papers) {
    if (!source.practice) continue;
    const Paper paper = make_paper(bank, source.name, 0);
    write_file(folder / (paper.name + ".html"), paper_page(paper, ""));
    write_file(folder / (paper.name + ".txt"), write_answers(practice_sheet(paper), paper));
  }
}

}  // namespace grader::exam

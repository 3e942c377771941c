#include "exam/keyless_paper.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/exercise.h"
#include "exam/question_file.h"
#include "support/settings.h"
#include "support/text.h"

namespace grader::exam {
namespace {

constexpr int kKeylessFormat = 1;

std::string in_quotes(const std::string& text) {
  std::string escaped = replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\"");
  return '"' + replace_all(escaped, "\n", "\\n") + '"';
}

std::string text_line(std::string_view key, const std::string& text) {
  return text.empty() ? "" : fmt::format("{} = {}\n", key, in_quotes(text));
}

std::string part_text(const Part& part) {
  std::vector<std::string> variables, options;
  for (const std::string& name : part.variables) variables.push_back(in_quotes(name));
  for (const Option& option : part.options) {
    options.push_back(
        fmt::format("{{ name = {}, text = {} }}", in_quotes(option.name), in_quotes(option.text)));
  }
  return "\n[[section.question.part]]\n" + text_line("label", part.label) +
         text_line("kind", kind_name(part.kind)) + text_line("ask", part.ask) +
         text_line("how", part.how) + text_line("start", part.start) +
         text_line("unit", part.unit) +
         fmt::format("points = {}\nseveral = {}\nrows = {}\nvariables = [{}]\noptions = [{}]\n",
                     part.points, part.several, part.grid_rows, join(variables, ", "),
                     join(options, ", "));
}

std::string paper_text(const Paper& paper) {
  std::string text = fmt::format("format = {}\n", kKeylessFormat) +
                     text_line("title", paper.title) + text_line("variant", paper.variant);
  for (const Section& section : paper.sections) {
    text += fmt::format("\n[[section]]\nanswer = {}\n", section.answer) +
            text_line("title", section.title) + text_line("text", section.text);
    for (const Question& question : section.questions) {
      text += "\n[[section.question]]\n" + text_line("title", question.title) +
              text_line("text", question.text);
      for (const Part& part : question.parts) text += part_text(part);
    }
  }
  return text;
}

size_t count_up_to(double number, size_t most) {
  return static_cast<size_t>(std::min(number, static_cast<double>(most)));
}

Part read_keyless_part(const Setting& table) {
  constexpr size_t kMostRows = 1000;
  Part part{.label = table.at("label").text(),
            .kind = read_kind(table.at("kind")),
            .ask = table.text("ask"),
            .how = table.text("how"),
            .points = table.at("points").number(),
            .several = table.at("several").flag(),
            .start = table.text("start"),
            .grid_rows = count_up_to(table.number("rows", 0), kMostRows),
            .unit = table.text("unit"),
            .variables = table.texts("variables")};
  for (const Setting& option : table.items("options"))
    part.options.push_back({option.text("name"), option.text("text")});
  return part;
}

Paper read_paper(const fs::path& file) {
  const Setting top = Setting::load(file, kKeylessFormat);
  Paper paper{.name = file.stem(), .title = top.text("title"), .variant = top.text("variant")};
  int number = 0;
  for (const Setting& table : top.at("section").items()) {
    Section section{table.text("title"), table.text("text")};
    for (const Setting& asked : table.at("question").items()) {
      Question question{
          .number = ++number, .title = asked.text("title"), .text = asked.text("text")};
      for (const Setting& part : asked.at("part").items())
        question.parts.push_back(read_keyless_part(part));
      section.questions.push_back(std::move(question));
    }
    section.answer = count_up_to(table.number("answer", 0), section.questions.size());
    paper.sections.push_back(std::move(section));
  }
  if (paper.parts().empty()) top.reject("asks nothing");
  return paper;
}

}  // namespace

void write_keyless_papers(const Bank& bank, const fs::path& folder) {
  for (const PaperTemplate& source : bank.papers) {
    if (source.practice)
      write_file(folder / (source.name + ".toml"), paper_text(make_paper(bank, source.name, 0)));
  }
}

std::vector<Paper> load_keyless_papers(const fs::path& folder) {
  std::vector<Paper> papers;
  for (const fs::path& file : visible_entries(folder)) {
    if (file.extension() == ".toml") papers.push_back(read_paper(file));
  }
  return papers;
}

}  // namespace grader::exam

#include "authoring/guard_text.h"

#include <fmt/format.h>

#include "grading/explain.h"
#include "grading/guards.h"
#include "support/ranges.h"
#include "support/text.h"

namespace grader {
namespace {

std::string as_paragraph(const std::string& text) {
  constexpr int kWidth = 100;
  return '\n' + join(wrapped(replace_all(text, "\n", " "), kWidth), "\n") + '\n';
}

std::vector<Guard> in_order(std::vector<Guard> guards) {
  std::ranges::stable_sort(guards, {}, [](const Guard& guard) {
    return std::ranges::find(known_guards(), guard.measure, &GuardKind::measure);
  });
  return guards;
}

}  // namespace

std::string with_current_guards(const std::string& statement, const Exercise& exercise) {
  std::string text =
      statement.substr(0, statement.find(kGuardsHeading)) + std::string(kGuardsHeading);
  if (!exercise.guards.empty()) {
    text += as_paragraph(fmt::format(
        "An answer that is past any of these limits on the scored case earns at most {}, whatever "
        "targets it meets. They leave room for many styles, but not for wasted work.",
        kGuardedMarks));
    text += "\n| counts | at most |\n| --- | --- |\n";
  }
  for (const Guard& guard : in_order(exercise.guards))
    text += fmt::format("| {} | {} |\n", kind_of(guard).counts, format_measure(guard.at_most));
  return exercise.drill.empty() ? text : text + as_paragraph(describe_drill(exercise.drill));
}

std::string with_guards_table(const std::string& toml, const std::vector<Guard>& guards) {
  constexpr std::string_view kHeader = "\n[guards]";
  const size_t begin = std::min(toml.find(kHeader), toml.size());
  const size_t end = std::min(toml.find("\n[", begin + 1), toml.size());
  std::string table = std::string(kHeader) + '\n';
  for (const Guard& guard : in_order(guards))
    table += fmt::format("{} = {}\n", guard.measure, guard.at_most);
  return toml.substr(0, begin) + table + toml.substr(end);
}

}  // namespace grader

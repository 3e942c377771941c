// The manual page and the shell's completions, both drawn from the registered commands.
#include <fmt/format.h>

#include "cli/command.h"
#include "course/course.h"
#include "support/installation.h"
#include "support/text.h"

namespace grader {
namespace {

using Names = std::vector<std::string>;

std::string roff(const std::string& text) {
  return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
}

void print_entry(const std::string& term, const std::string& meaning) {
  fmt::print(".TP\n.B {}\n{}.\n", roff(std::string(trim(term))), roff(meaning));
}

void print_flags(const std::vector<Flag>& flags) {
  for (const Flag& flag : flags) print_entry(flag.name + " " + flag.value_name, flag.help);
}

void print_commands(const std::vector<Command>& commands, const std::string& prefix) {
  for (const Command& command : commands) {
    if (command.summary.empty()) continue;
    std::string usage = prefix + " " + command.name;
    print_commands(command.subcommands, usage);
    if (!command.run) continue;
    for (const Positional& positional : command.positionals) {
      const bool repeats = positional.count == Count::kOneOrMore || positional.count == Count::kAny;
      const bool optional = positional.count == Count::kOptional || positional.count == Count::kAny;
      const std::string name = positional.name + (repeats ? "..." : "");
      usage += optional ? " [" + name + "]" : " " + name;
    }
    print_entry(usage, command.summary);
    fmt::print(".RS\n");
    print_flags(command.flags);
    fmt::print(".RE\n");
  }
}

int print_manual(const Arguments& /*arguments*/) {
  fmt::print(
      ".TH GRADER 1 \"\" \"cuda-course {}\"\n.SH NAME\n"
      "grader \\- a CUDA course that grades kernels line by line, with no GPU needed\n"
      ".SH COMMANDS\n",
      grader_version());
  print_commands(registered_commands(), "grader");
  fmt::print(".SH COMMON OPTIONS\n");
  print_flags(common_flags());
  fmt::print(".SH EXIT STATUS\n");
  print_entry("0", "Full marks, or a clean run");
  print_entry("1", "The work fell short");
  print_entry("2", "The grader could not do its job");
  fmt::print(".SH ENVIRONMENT\n");
  print_entry("CUDA_HOME", "The CUDA Toolkit to use");
  print_entry("GRADER_CACHE", "Where compiled files are kept, in place of ~/.cache/cuda-course");
  print_entry("NO_COLOR", "Turns colour off");
  fmt::print(".SH SEE ALSO\nThe pages in share/cuda\\-course/docs under the grader's prefix.\n");
  return kExitOk;
}

Names exercise_names() {
  Names names;
  for (const Exercise& exercise : load_course(find_course()).exercises)
    names.push_back(exercise.name);
  return names;
}

// None means that the shell should offer files.
Names candidates(const Names& before, const std::string& typed) {
  const std::vector<Command>* choices = &registered_commands();
  const Command* chosen = nullptr;
  std::vector<Flag> flags = common_flags();
  for (const std::string& word : before) {
    for (const Command& command : *choices) {
      if (command.name != word && !(word == kAllOwnWork && command.name == kAllOfClass)) continue;
      chosen = &command;
      flags.insert(flags.end(), command.flags.begin(), command.flags.end());
    }
    if (chosen != nullptr) choices = &chosen->subcommands;
  }
  const std::string previous = before.empty() ? "" : before.back();
  if (previous == "--only") return exercise_names();
  if (previous == "--card") return {"h100", "h200"};
  if (previous == "--profile") return {"modern", "gt200", "g80"};
  Names words;
  for (const Flag& flag : flags) {
    if (flag.name == previous && !flag.value_name.empty()) return {};
    if (typed.starts_with('-')) words.push_back(flag.name);
  }
  for (const Command& command : *choices) {
    const bool is_one_word = !command.name.empty() && command.name != kAllOfClass;
    if (is_one_word && !command.summary.empty()) words.push_back(command.name);
  }
  const bool takes_exercise = chosen != nullptr && chosen->name == previous &&
                              !chosen->positionals.empty() && chosen->positionals[0].name == "NAME";
  return takes_exercise && !typed.starts_with('-') ? exercise_names() : words;
}

// The words after "--" are the command line so far; the last is the one being typed.
int print_completions(const Arguments& arguments) {
  const Names& words = arguments.after_dashes;
  if (words.empty()) return kExitOk;
  for (const std::string& word : candidates({words.begin(), words.end() - 1}, words.back())) {
    if (word.starts_with(words.back())) fmt::print("{}\n", word);
  }
  return kExitOk;
}

const Registration kManual({.name = "print-manual", .run = print_manual});
const Registration kComplete({.name = "print-completions",
                              .run = print_completions,
                              .takes_after_dashes = true});

}  // namespace
}  // namespace grader

#include "exam/typed_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "exam/typed_answer.h"
#include "exam/typed_cells.h"
#include "exam/units.h"
#include "support/error.h"
#include "support/ranges.h"
#include "support/text.h"

namespace grader::exam {
namespace {

using Words = std::vector<std::string>;
using Spelling = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr auto kDependenceNames = std::to_array<Spelling>({
    {"read after write", "true"}, {"write after read", "anti"}, {"write after write", "output"},
    {"raw", "true"}, {"flow", "true"}, {"war", "anti"}, {"waw", "output"}, {"antidependence", "anti"},
    {"no", "none"}, {"neither", "none"}, {"nothing", "none"},
});
constexpr auto kYesNoNames = std::to_array<Spelling>({
    {"y", "yes"}, {"true", "yes"}, {"n", "no"}, {"false", "no"},
});
constexpr auto kFillers = std::to_array<std::string_view>({
    "and", "only", "the", "option", "options", "answer", "loop", "loops", "dependence",
    "dependences", "dependency", "dependencies",
});
// clang-format on

Words respelled(const std::string& text, const auto& spellings) {
  std::string padded = " " + join(words_of(text), " ") + " ";
  for (const auto& [from, to] : spellings) {
    padded = replace_all(padded, fmt::format(" {} ", from), fmt::format(" {} ", to));
  }
  return words_of(padded);
}

// The first word decides, unless the rest takes it back.
Words yes_or_no(const std::string& text) {
  Words words = respelled(text, kYesNoNames);
  if (words.size() < 2) return words;
  const std::string& next = words[1];
  const bool hedged = next == "or" || next == "and" || next == "yes" || next == "idea" ||
                      next == "clue" || (words.size() == 2 && (next == "no" || next == "a"));
  return hedged ? words : Words{words[0]};
}

std::string signs_in(std::string text) {
  std::erase_if(text, [](char c) { return std::string_view("+-*/%<>=!&|^").find(c) == kNowhere; });
  return text;
}

// The option whose text was typed. Signs tell `i + 1` from `i - 1`.
const Option* option_quoted(const std::string& text, const Part& part) {
  const Words words = words_of(text);
  std::vector<const Option*> found;
  for (const Option& option : part.options) {
    if (words == words_of(option.text) || words == words_of(option.name + " " + option.text))
      found.push_back(&option);
  }
  if (found.size() > 1) {
    std::erase_if(found, [&](const Option* one) { return signs_in(one->text) != signs_in(text); });
  }
  return found.size() == 1 ? found[0] : nullptr;
}

// Without what follows the choice itself: "B, because ..." and "B) its text" are "B".
Words choice_words(const std::string& typed, const Part& part) {
  std::string text = lower_case(typed);
  text.erase(std::min({text.find("because"), text.find("since"), text.size()}));
  if (part.kind == Kind::kDependences) return respelled(text, kDependenceNames);
  if (part.kind == Kind::kYesNo) return yes_or_no(text);

  Words words = words_of(text);
  const auto is_option = [&](char c) { return c >= 'a' && c < 'a' + std::ssize(part.options); };
  const auto is_letter = [&](const std::string& word) {
    return word.size() == 1 && is_option(word[0]);
  };
  // "a, b" means two letters, even where an option reads `a + b`.
  if (std::ranges::all_of(words, is_letter)) return words;
  for (const std::string& said : {typed, text}) {
    if (const Option* option = option_quoted(said, part)) return {lower_case(option->name)};
  }
  const bool run_together =
      part.several && words.size() == 1 && std::ranges::all_of(words[0], is_option);
  if (!run_together) return words;
  Words letters;
  for (const char c : words[0]) letters.emplace_back(1, c);
  return letters;
}

}  // namespace

std::set<std::string> chosen_options(const std::string& typed, const Part& part) {
  if (typed.size() > kLongestAnswer) throw Error("it is too long; give the choice alone");
  Words names;
  for (const Option& option : part.options) names.push_back(option.name);
  const std::string offer = join(names, ", ");
  std::set<std::string> every(names.begin(), names.end());
  every.erase("none");

  std::set<std::string> chosen;
  bool says_both = false;
  for (const std::string& word : choice_words(in_normal_width(typed), part)) {
    const auto name = std::ranges::find(names, word, lower_case);
    if (name != names.end()) {
      chosen.insert(*name);
    } else if (word == "all" && part.several) {
      chosen.insert(every.begin(), every.end());
    } else if (word == "both" && part.several) {
      says_both = true;
    } else if (!includes(kFillers, word)) {
      throw Error(fmt::format("'{}' is not one of {}", word, offer));
    }
  }
  if (says_both && chosen.empty() && every.size() == 2) return every;
  if (chosen.empty()) throw Error("it names none of " + offer);
  if (chosen.size() > 1 && !part.several) throw Error("it names more than one of " + offer);
  if (chosen.size() > 1 && chosen.contains("none")) throw Error("it says 'none' and names some");
  return chosen;
}

}  // namespace grader::exam

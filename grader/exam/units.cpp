#include "exam/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "support/error.h"
#include "support/text.h"

namespace grader::exam {
namespace {

struct Unit {
  std::string_view name, dimension;
  double factor = 1;
  double loose_factor = 0;  // What people also mean by it.
};

// clang-format off
constexpr auto kUnits = std::to_array<Unit>({
    {"b", "bytes"}, {"byte", "bytes"}, {"kib", "bytes", 0x1p10}, {"mib", "bytes", 0x1p20},
    {"gib", "bytes", 0x1p30}, {"kb", "bytes", 1e3, 0x1p10}, {"mb", "bytes", 1e6, 0x1p20},
    {"gb", "bytes", 1e9, 0x1p30}, {"tb", "bytes", 1e12}, {"kilobyte", "bytes", 1e3, 0x1p10},
    {"megabyte", "bytes", 1e6, 0x1p20}, {"gigabyte", "bytes", 1e9, 0x1p30},
    {"mb/s", "bandwidth", 1e6}, {"gb/s", "bandwidth", 1e9}, {"tb/s", "bandwidth", 1e12},
    {"gib/s", "bandwidth", 0x1p30},
    {"s", "time"}, {"sec", "time"}, {"second", "time"}, {"min", "time", 60}, {"minute", "time", 60},
    {"ms", "time", 1e-3}, {"millisecond", "time", 1e-3}, {"us", "time", 1e-6}, {"µs", "time", 1e-6},
    {"microsecond", "time", 1e-6}, {"ns", "time", 1e-9}, {"nanosecond", "time", 1e-9},
    {"gflop/s", "speed", 1e9}, {"gflops", "speed", 1e9}, {"tflop/s", "speed", 1e12},
    {"tflops", "speed", 1e12},
    {"k", "", 1e3, 0x1p10}, {"thousand", "", 1e3}, {"m", "", 1e6, 0x1p20}, {"million", "", 1e6},
    {"billion", "", 1e9},
});
// clang-format on
constexpr std::string_view kIdleWords = "x times fold way faster speedup in total all each per";

std::optional<Unit> unit_named(const std::string& name) {
  for (const Unit& unit : kUnits) {
    const bool is_plural = unit.name.size() > 2 && name == std::string(unit.name) + "s";
    if (name == unit.name || is_plural) return unit;
  }
  return std::nullopt;
}

bool mentions(std::string_view text, const std::string& word) {
  return std::ranges::any_of(words_of(text), [&](const std::string& other) {
    return other == word || other == word + "s" || other + "s" == word || other == word + "es" ||
           (word.ends_with('y') && other == word.substr(0, word.size() - 1) + "ies");
  });
}

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
  const auto is_between_words = [](unsigned char c) { return std::isalnum(c) == 0; };
  std::string spaced = lower_case(text);
  std::ranges::replace_if(spaced, is_between_words, ' ');
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  return words;
}

std::vector<double> unit_factors(std::string_view words, const std::string& unit,
                                 const std::string& question) {
  std::string rest = lower_case(trim(words));
  if (rest == "*") return {1};
  if (!rest.empty() && words_of(rest).empty()) {
    throw Error(fmt::format("'{}' after the number makes no sense", printable(rest)));
  }
  const std::string first = rest.substr(0, rest.find(' '));
  const std::optional<Unit> asked = unit_named(lower_case(unit));
  const std::optional<Unit> given = unit_named(first);

  std::vector<double> factors = {1};
  if (given && (given->dimension.empty() || (asked && asked->dimension == given->dimension))) {
    const double divisor = given->dimension.empty() ? 1 : asked->factor;
    factors = {given->factor / divisor};
    if (given->loose_factor != 0 && first != lower_case(unit)) {
      factors.push_back(given->loose_factor / divisor);
    }
    rest.erase(0, first.size());
  }
  for (const std::string& word : words_of(rest)) {
    if (mentions(unit, word == "b" ? "byte" : word) || mentions(kIdleWords, word)) continue;
    if (!unit_named(word) && word != "or" && mentions(question, word)) continue;
    throw Error(fmt::format("'{}' is not a unit for this answer, which is {}", word,
                            unit.empty() ? "a plain number" : "in " + unit));
  }
  return factors;
}

}  // namespace grader::exam

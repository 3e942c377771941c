#include "tuning/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <tuple>

#include "support/cpp_lexer.h"
#include "support/error.h"
#include "support/ranges.h"
#include "support/text.h"

namespace grader {
namespace {

constexpr size_t kMostCombinations = 4096;

bool declares_constant(const std::vector<std::string_view>& code, const std::string& name) {
  const auto named = std::find(code.begin(), code.end(), name);
  if (named == code.end() || named + 1 == code.end() || named[1] != "=") return false;
  return std::all_of(code.begin(), named, is_identifier) &&
         std::any_of(code.begin(), named,
                     [](std::string_view it) { return it == "const" || it == "constexpr"; });
}

Parameter parse_parameter(const std::string& text) {
  const size_t equals = text.find('=');
  Parameter parameter{std::string(trim(text.substr(0, equals)))};
  if (equals == std::string::npos || !is_identifier(parameter.name)) {
    throw Error(fmt::format("--param takes a macro and its values, as in TILE=16,32; not '{}'",
                            printable(text)));
  }
  for (const std::string& piece : split(text.substr(equals + 1), ',')) {
    const std::string value(trim(piece));
    // nvcc passes its options on through a shell.
    const auto plain = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '-';
    };
    if (value.empty() || !std::ranges::all_of(value, plain)) {
      throw Error(fmt::format("each value of {} must be a number or a name, unlike '{}'",
                              parameter.name, printable(value)));
    }
    if (!includes(parameter.values, value)) parameter.values.push_back(value);
  }
  return parameter;
}

}  // namespace

std::vector<Parameter> parse_parameters(const std::vector<std::string>& texts) {
  if (texts.empty()) throw Error("there is nothing to search: add a --param, such as TILE=16,32");
  std::vector<Parameter> parameters;
  for (const std::string& text : texts) {
    Parameter parameter = parse_parameter(text);
    for (const Parameter& earlier : parameters) {
      if (earlier.name != parameter.name) continue;
      throw Error(fmt::format("{} is given twice: list its values in one --param", earlier.name));
    }
    parameters.push_back(std::move(parameter));
  }
  return parameters;
}

std::vector<std::vector<std::string>> combinations(const std::vector<Parameter>& parameters) {
  std::vector<std::vector<std::string>> all(1);
  for (const Parameter& parameter : parameters) {
    if (all.size() * parameter.values.size() > kMostCombinations) {
      throw Error(
          fmt::format("that is more than {} combinations: search a few parameters at a time",
                      with_commas(kMostCombinations)));
    }
    std::vector<std::vector<std::string>> longer;
    for (const std::vector<std::string>& start : all) {
      for (const std::string& value : parameter.values) {
        longer.emplace_back(start).push_back(parameter.name + '=' + value);
      }
    }
    all = std::move(longer);
  }
  return all;
}

std::string without_defaults(const std::string& source, const std::vector<Parameter>& parameters) {
  std::vector<std::string> lines(1);  // A comment or a splice makes one of several.
  for (const CppToken& token : cpp_tokens(source)) {
    lines.back() += token.text;
    if (token.kind == CppToken::Kind::kLineEnd) lines.emplace_back();
  }
  std::string kept;
  for (const std::string& line : lines) {
    const std::vector<std::string_view> code = cpp_code(line);
    bool is_default = false;
    for (const auto& [name, values] : parameters) {
      if (declares_constant(code, name)) {
        throw Error(
            fmt::format("line {0} makes {1} a constant; to search it, write `#define {1} {2}`",
                        std::ranges::count(kept, '\n') + 1, name, values.front()));
      }
      is_default |= code.size() > 2 && code[0] == "#" && code[1] == "define" && code[2] == name;
    }
    kept += is_default ? std::string(std::ranges::count(line, '\n'), '\n') : line;
  }
  return kept;
}

bool defines_main(const std::string& source) {
  const std::vector<std::string_view> code = cpp_code(source), wanted = {"main", "("};
  return std::search(code.begin(), code.end(), wanted.begin(), wanted.end()) != code.end();
}

uint64_t global_sectors(const Counts& counts) {
  return counts.global_load.cost + counts.global_store.cost + counts.global_atomic.cost +
         counts.texture.cost;
}

uint64_t shared_wavefronts(const Counts& counts) {
  return counts.shared_load.cost + counts.shared_store.cost + counts.shared_atomic.cost;
}

void drop_odd_outputs(std::vector<Candidate>& candidates) {
  std::map<std::string_view, int> votes;
  int most = 0;
  for (const Candidate& candidate : candidates) {
    if (candidate.dropped.empty()) most = std::max(most, ++votes[candidate.output]);
  }
  const auto commonest = std::ranges::find_if(candidates, [&](const Candidate& one) {
    return one.dropped.empty() && votes[one.output] == most;
  });
  for (Candidate& candidate : candidates) {
    if (candidate.dropped.empty() && candidate.output != commonest->output)
      candidate.dropped = "its output differs from the commonest";
  }
}

void rank(std::vector<Candidate>& candidates) {
  const auto key = [](const Candidate& candidate) {
    if (!candidate.dropped.empty()) return std::tuple(true, 0.0, 0, uint64_t{0});
    const double estimated = candidate.estimate ? candidate.estimate->microseconds / 1e6 : HUGE_VAL;
    return std::tuple(false, candidate.timing ? candidate.timing->seconds : estimated,
                      -candidate.score.value_or(0),
                      candidate.counts ? candidate.counts->instructions : 0);
  };
  std::ranges::stable_sort(candidates, [&](const Candidate& left, const Candidate& right) {
    return key(left) < key(right);
  });
}

}  // namespace grader

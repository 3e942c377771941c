#include "authoring/mutation.h"

#include <fmt/core.h>

#include <array>

#include "support/cpp_lexer.h"
#include "support/text.h"
#include "toolchain/ptx_compiler.h"

namespace grader {
namespace {

struct Rule {
  std::string_view from, to;
};

constexpr std::array kRules = {
    Rule{" < ", " <= "},  Rule{" <= ", " < "},  Rule{" > ", " >= "},    Rule{" >= ", " > "},
    Rule{" && ", " || "}, Rule{" || ", " && "}, Rule{" == ", " != "},   Rule{" != ", " == "},
    Rule{" + ", " - "},   Rule{" - ", " + "},   Rule{" * ", " + "},     Rule{" / ", " * "},
    Rule{" % ", " / "},   Rule{" += ", " = "},  Rule{" -= ", " += "},   Rule{" << ", " >> "},
    Rule{" >> ", " << "}, Rule{" ^ ", " | "},   Rule{"Idx.x", "Idx.y"}, Rule{"Idx.y", "Idx.x"}};

constexpr std::array<std::string_view, 5> kBarriers = {
    "__syncthreads()", "__syncwarp()", "__threadfence()", "grid.sync()", "block.sync()"};

// The same text with comments, literals and directives masked, so that no rule fits them.
std::string code_only(std::string_view source) {
  std::string code;
  for (const CppToken& token : cpp_tokens(source)) {
    const bool is_masked = token.in_directive || token.kind == CppToken::Kind::kComment ||
                           token.kind == CppToken::Kind::kLiteral;
    for (const char c : token.text) code += is_masked && c != '\n' ? '@' : c;
  }
  return code;
}

size_t closing_bracket(const std::string& code, size_t open) {
  for (size_t at = open, depth = 0; at < code.size(); ++at) {
    if (code[at] == '[') ++depth;
    if (code[at] == ']' && --depth == 0) return at;
  }
  return std::string::npos;
}

std::string instructions_of(const std::string& ptx) {
  std::string kept;
  for (const std::string& line : split_lines(ptx)) {
    if (!trim(line).starts_with(".loc") && !trim(line).starts_with(".file")) kept += line;
  }
  return kept;
}

}  // namespace

std::vector<Mutant> mutants_of(const std::string& source) {
  const std::string code = code_only(source);
  std::vector<Mutant> mutants;
  int line = 1;
  for (size_t at = 0; at < code.size(); ++at) {
    const auto add = [&](size_t length, std::string_view replacement, const std::string& change) {
      mutants.push_back({line, change, std::string(source).replace(at, length, replacement)});
    };
    const std::string_view rest = std::string_view(code).substr(at);
    if (code[at] == '\n') ++line;
    for (const Rule& rule : kRules) {
      if (rest.starts_with(rule.from))
        add(rule.from.size(), rule.to, fmt::format("{} to {}", trim(rule.from), trim(rule.to)));
    }
    for (const std::string_view barrier : kBarriers) {
      if (rest.starts_with(barrier)) add(barrier.size(), "(void)0", fmt::format("no {}", barrier));
    }
    const size_t middle = code[at] == '[' ? closing_bracket(code, at) : std::string::npos;
    if (middle == std::string::npos || code[middle + 1] != '[') continue;
    if (const size_t end = closing_bracket(code, middle + 1); end != std::string::npos) {
      const std::string first = source.substr(at, middle + 1 - at),
                        second = source.substr(middle + 1, end - middle);
      if (first != second) add(end + 1 - at, second + first, "subscripts swapped");
    }
  }
  return mutants;
}

Fate try_mutant(const Exercise& exercise, const std::string& source, const Mutant& mutant,
                const CheckOptions& options) {
  const ExerciseResult result =
      check_submission(exercise, {exercise.file_name(), mutant.text}, options);
  if (result.status == Status::kCompileError) return Fate::kInvalid;
  if (result.status == Status::kNotGraded) return Fate::kNotGraded;
  if (result.status != Status::kPassed) return Fate::kCaught;
  if (!result.full_marks()) return Fate::kLosesMarks;
  if (exercise.has_host_code()) return Fate::kSurvived;
  const auto compile = [&](const std::string& text) {
    KernelSource file{exercise.file_name(), text};
    for (const Signature& signature : exercise.signatures) file.kernels.push_back(signature.name);
    return instructions_of(compile_to_ptx(file, Build::kOptimised).ptx);
  };
  return compile(source) == compile(mutant.text) ? Fate::kSameCode : Fate::kSurvived;
}

}  // namespace grader

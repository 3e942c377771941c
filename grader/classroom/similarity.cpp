#include "classroom/similarity.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "support/cache.h"
#include "support/cpp_lexer.h"
#include "support/text.h"
#include "toolchain/source_text.h"

namespace grader {
namespace {

using Hashes = std::vector<uint32_t>;

constexpr size_t kRunLength = 8;
// Below this many runs of its own, an answer is as short as the one natural answer.
constexpr size_t kEnoughRuns = 60;
// Two files must share this many runs that are in neither the reference nor many others' work.
constexpr size_t kEnoughUnusualRuns = 12;
constexpr size_t kShortestTellingComment = 20;
constexpr double kNearlyAll = 0.85;

uint32_t hash_of(std::span<const std::string_view> tokens) {
  uint64_t hash = 0;
  for (const std::string_view token : tokens)
    hash = hash * 1000003 + std::hash<std::string_view>()(token);
  return static_cast<uint32_t>(hash ^ hash >> 32);
}

Hashes without(Hashes hashes, const Hashes& given) {
  std::sort(hashes.begin(), hashes.end());
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  Hashes rest;
  std::ranges::set_difference(hashes, given, std::back_inserter(rest));
  return rest;
}

Hashes runs_of(std::span<const std::string_view> tokens) {
  Hashes runs;
  for (size_t i = 0; i + kRunLength <= tokens.size(); ++i)
    runs.push_back(hash_of(tokens.subspan(i, kRunLength)));
  return runs;
}

size_t shared(const Hashes& a, const Hashes& b) { return a.size() - without(a, b).size(); }

double likeness(const Hashes& a, const Hashes& b) {
  return static_cast<double>(shared(a, b)) /
         static_cast<double>(std::max({a.size(), b.size(), size_t{1}}));
}

bool is_chosen_name(std::string_view token) {
  static const std::set<std::string_view> fixed = {
      "auto",   "blockDim", "blockIdx",  "bool",     "break",   "char", "continue", "do",
      "double", "else",     "float",     "for",      "gridDim", "if",   "int",      "long",
      "return", "switch",   "threadIdx", "unsigned", "void",    "while"};
  return is_identifier(token) && !token.starts_with("__") && !fixed.contains(token);
}

}  // namespace

SimilarityCheck::SimilarityCheck(const std::string& skeleton, const std::string& reference) {
  skeleton_ = fingerprint(skeleton);
  reference_ = fingerprint(reference);
}

SimilarityCheck::Fingerprint SimilarityCheck::fingerprint(const std::string& source) const {
  const std::string text = clean_source(source);
  Fingerprint print;
  std::vector<std::string_view> code;
  for (const CppToken& token : cpp_tokens(text)) {
    if (token.kind == CppToken::Kind::kComment) {
      const std::string_view words = trim(token.text.substr(2));
      if (words.size() >= kShortestTellingComment) print.comments.push_back(hash_of({&words, 1}));
    } else if (token.is_code() && token.text != "const" && token.text != "{" && token.text != "}") {
      code.push_back(token.text);
    }
  }
  print.wording = without(runs_of(code), skeleton_.wording);
  std::replace_if(code.begin(), code.end(), is_chosen_name, "name");
  print.shape = without(runs_of(code), skeleton_.shape);
  print.comments = without(print.comments, skeleton_.comments);
  return print;
}

void SimilarityCheck::add(const std::string& student, const std::string& source) {
  const auto [place, is_new] = print_of_text_.emplace(content_hash(source), prints_.size());
  if (is_new) prints_.push_back(fingerprint(source));
  prints_[place->second].students.push_back(student);
}

bool SimilarityCheck::is_copy_of_reference(const Fingerprint& print) const {
  if (likeness(print.shape, reference_.shape) < kNearlyAll) return false;
  if (shared(print.comments, reference_.comments) > 0) return true;
  // With other names, only a longer likeness is telling.
  const bool same_names = likeness(print.wording, reference_.wording) >= kNearlyAll;
  return print.shape.size() >= kEnoughRuns * (same_names ? 1 : 2);
}

// For each print, the first of its group. Pairs are found through unusual runs, which few files
// hold, so the work grows with the class and not with its square.
std::vector<size_t> SimilarityCheck::group_leaders() const {
  std::vector<Hashes> unusual;
  std::vector<std::pair<uint32_t, uint32_t>> holders;  // A run, and a print that holds it.
  for (const Fingerprint& print : prints_) {
    unusual.push_back(print.shape.size() < kEnoughRuns ? Hashes()
                                                       : without(print.shape, reference_.shape));
    for (const uint32_t run : unusual.back()) holders.emplace_back(run, unusual.size() - 1);
  }
  std::sort(holders.begin(), holders.end());

  const auto most_holders = static_cast<ptrdiff_t>(std::clamp<size_t>(prints_.size() / 20, 5, 30));
  std::vector<size_t> leaders(prints_.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  for (size_t i = 0; i < prints_.size(); ++i) {
    std::map<size_t, size_t> runs_shared_with;
    for (const uint32_t run : unusual[i]) {
      const auto first = std::lower_bound(holders.begin(), holders.end(), std::pair(run, 0U));
      const auto last = std::upper_bound(first, holders.end(), std::pair(run, ~0U));
      if (last - first > most_holders) continue;
      for (auto holder = first; holder->second < i; ++holder) ++runs_shared_with[holder->second];
    }
    for (const auto& [earlier, runs] : runs_shared_with) {
      if (runs >= kEnoughUnusualRuns &&
          likeness(prints_[i].shape, prints_[earlier].shape) >= kNearlyAll) {
        leaders[i] = std::min(leaders[i], leaders[earlier]);
      }
    }
  }
  return leaders;
}

Notices SimilarityCheck::report(const std::string& exercise) const {
  Notices notices;
  const std::vector<size_t> leaders = group_leaders();
  std::map<size_t, std::set<std::string>> groups;
  for (size_t i = 0; i < prints_.size(); ++i) {
    const Fingerprint& print = prints_[i];
    if (is_copy_of_reference(print)) {
      for (const std::string& student : print.students) {
        notices.push_back({student, exercise, "is nearly the reference solution"});
      }
    } else if (print.shape.size() >= kEnoughRuns || !print.comments.empty()) {
      groups[leaders[i]].insert(print.students.begin(), print.students.end());
    }
  }
  for (const auto& [leader, students] : groups) {
    if (students.size() < 2) continue;
    const std::string others = join({std::next(students.begin()), students.end()}, ", ");
    notices.push_back(
        {*students.begin(), exercise, fmt::format("is nearly the same as the work of {}", others)});
  }
  return notices;
}

}  // namespace grader

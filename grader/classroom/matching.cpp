#include "classroom/matching.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <tuple>

#include "support/cpp_lexer.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "toolchain/source_text.h"

namespace grader {
namespace {

// Ignores what saving a file again may change.
std::string bare_text(const std::string& saved) {
  std::string text = clean_source(saved);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
  return text;
}

// Stricter than bare text: a space or a line end may be all that a second attempt mends.
std::string code_of(const HandedFile& file) {
  std::string code;
  for (const std::string& line : split_lines(clean_source(read_submission(file)))) {
    if (!trim(line).empty()) code.append(trim(line)).push_back('\n');
  }
  return code;
}

struct Candidate {
  const HandedFile* file;
  std::string text;  // Bare.
  bool is_skeleton = false;
  std::string problem;

  // Greater wins.
  auto standing() const {
    return std::tuple(file->attempt, is_inside(*file, "work"), !is_skeleton,
                      !is_inside(*file, "exercises"), is_cuda_by_name(file->name));
  }
};

using Candidates = std::map<const Exercise*, std::vector<Candidate>>;

void match_by_kernel(const HandedFile& file,
                     const std::map<const Exercise*, std::string>& skeletons,
                     const Candidates& named, Candidates& found, Notices& notices) {
  const std::string text = clean_source(read_submission(file));
  const std::set<std::string> defined = defined_functions(text);
  const auto is_defined = [&](const Signature& one) {
    return defined.contains(split(one.name, '<')[0]);
  };
  // Several exercises may ask for a kernel of the same name.
  std::map<std::string, std::vector<const Exercise*>> by_kernel;
  for (const auto& [exercise, skeleton] : skeletons) {
    if (std::ranges::all_of(exercise->signatures, is_defined))
      by_kernel[exercise->signatures.front().name].push_back(exercise);
  }
  if (by_kernel.empty() && (is_cuda_by_name(file.name) || text.find("__global__") != kNowhere)) {
    notices.push_back(
        {"", "",
         fmt::format("'{}' matches no assigned exercise by its name or its kernels", file.name)});
  }

  for (auto& group : by_kernel) {
    std::vector<const Exercise*>& rivals = group.second;
    const auto prefer = [&](auto is_better) {
      if (std::ranges::any_of(rivals, is_better)) std::erase_if(rivals, std::not_fn(is_better));
    };
    for (const std::string& clue : {file.name, group.first}) {
      prefer([&](const Exercise* one) {
        return letters_and_digits(clue).find(letters_and_digits(one->name)) != kNowhere;
      });
    }
    prefer([&](const Exercise* one) { return !named.contains(one); });

    std::vector<std::string> names;
    for (const Exercise* exercise : rivals) names.push_back(exercise->name);
    for (const Exercise* exercise : rivals) {
      Candidate candidate = {&file, bare_text(text), skeletons.at(exercise) == bare_text(text)};
      if (rivals.size() > 1)
        candidate.problem =
            fmt::format("'{}' could be any of '{}'; rename it", file.name, join(names, "', '"));
      found[exercise].push_back(std::move(candidate));
    }
  }
}

// A file with the right name gives way only to a later attempt, or if it is still the skeleton.
std::vector<Candidate> contenders(const std::vector<Candidate>& named,
                                  const std::vector<Candidate>& by_kernel, Notices& notices,
                                  const std::string& exercise) {
  std::vector<Candidate> all = named;
  for (const Candidate& other : by_kernel) {
    const auto came_with_it = [&](const Candidate& one) {
      return one.file->attempt == other.file->attempt || one.file->numbered_by_file;
    };
    const auto rival = std::ranges::find_if(named, [&](const Candidate& one) {
      return !one.is_skeleton && (came_with_it(one) || one.file->attempt > other.file->attempt);
    });
    if (rival == named.end()) {
      all.push_back(other);
    } else if (rival->text != other.text && came_with_it(*rival)) {
      notices.push_back({"", exercise,
                         fmt::format("took '{}' for its name, though '{}' defines the kernel too",
                                     rival->file->name, other.file->name)});
    }
  }
  return all;
}

Match choose(std::vector<Candidate> candidates, Notices& notices, const std::string& exercise) {
  // The shallowest, as it was when the student checked their own work.
  const auto order = [](const Candidate& one) {
    const auto depth = std::ranges::count(one.file->name, '/');
    return std::tuple(one.standing(), -depth, plain_name(one.file->name).copy);
  };
  std::ranges::stable_sort(candidates, [&](auto& a, auto& b) { return order(a) > order(b); });
  const Candidate& best = candidates.front();
  if (!best.problem.empty()) return {nullptr, best.problem};
  const HandedFile* chosen = best.file;
  for (const Candidate& other : candidates) {
    // Handing the same file in again does not make it late.
    if (other.problem.empty() && other.text == best.text && other.file->attempt < chosen->attempt &&
        code_of(*other.file) == code_of(*best.file)) {
      chosen = other.file;
    }
    if (other.text == best.text || other.standing() != best.standing()) continue;
    const bool is_spare_copy = order(other) != order(best) && plain_name(other.file->name).stem ==
                                                                  plain_name(best.file->name).stem;
    if (!is_spare_copy) {
      return {nullptr, fmt::format("'{}' and '{}' differ, and either could be meant; remove one",
                                   best.file->name, other.file->name)};
    }
    notices.push_back(
        {"", exercise,
         fmt::format("took '{}' rather than '{}'", best.file->name, other.file->name)});
  }
  return {chosen};
}

}  // namespace

std::set<std::string> defined_functions(std::string_view source) {
  const std::vector<std::string_view> code = cpp_code(source);
  std::set<std::string> names;
  std::vector<std::string_view> before_open;
  for (size_t i = 1; i + 1 < code.size(); ++i) {
    if (code[i] == "(") before_open.push_back(code[i - 1]);
    if (code[i] != ")" || before_open.empty()) continue;
    if (code[i + 1] == "{") names.emplace(before_open.back());
    before_open.pop_back();
  }
  return names;
}

Matcher::Matcher(const Course& course, const std::vector<const Exercise*>& assigned)
    : course_(course) {
  for (const Exercise& exercise : course.exercises) {
    by_plain_name_[letters_and_digits(exercise.name)] = &exercise;
  }
  for (const Exercise* exercise : assigned)
    skeletons_[exercise] = bare_text(read_file(exercise->skeleton()));
}

const Exercise* Matcher::exercise_named_by(const std::string& file_name) const {
  const PlainName name = plain_name(file_name);
  std::vector<std::string> stems = name.numbered_stems;
  stems.insert(stems.end(), {name.stem, letters_and_digits(fs::path(file_name).stem())});
  for (const std::string& stem : stems) {
    if (by_plain_name_.contains(stem)) return by_plain_name_.at(stem);
  }
  return nullptr;
}

std::map<std::string, Match> Matcher::match(const Student& student, Notices& notices) const {
  Notices own_notices;
  Candidates named;
  std::vector<const HandedFile*> unnamed;
  for (const HandedFile* file : own_files(course_, student)) {
    const Exercise* exercise = exercise_named_by(file->name);
    if (!has_source_suffix(file->name) || belongs_to_exam(*file)) continue;
    if (exercise == nullptr && !is_inside(*file, "exercises")) unnamed.push_back(file);
    if (!skeletons_.contains(exercise)) continue;
    Candidate candidate = {file};
    try {
      candidate.text = bare_text(read_submission(*file));
    } catch (const Error& error) {
      candidate.problem = error.what();
    }
    candidate.is_skeleton = skeletons_.at(exercise) == candidate.text;
    // "transpose.txt" may be notes, and "transpose" a program.
    const bool is_code =
        is_cuda_by_name(file->name) || candidate.text.find("__global__") != kNowhere;
    if (is_code && !(candidate.is_skeleton && is_inside(*file, "exercises")))
      named[exercise].push_back(std::move(candidate));
  }

  Candidates by_kernel;
  for (const HandedFile* file : unnamed) {
    try {
      match_by_kernel(*file, skeletons_, named, by_kernel, own_notices);
    } catch (const Error& error) {
      own_notices.push_back({"", "", error.what()});
    }
  }

  std::map<std::string, Match> matches;
  for (const auto& [exercise, skeleton] : skeletons_) {
    std::vector<Candidate> candidates =
        contenders(named[exercise], by_kernel[exercise], own_notices, exercise->name);
    if (!candidates.empty())
      matches[exercise->name] = choose(std::move(candidates), own_notices, exercise->name);
  }
  for (const HandedFile* file : own_files(course_, student)) {
    const Exercise* exercise = exercise_named_by(file->name);
    if (skeletons_.contains(exercise) && !matches.contains(exercise->name) &&
        !is_inside(*file, "exercises")) {
      own_notices.push_back(
          {"", exercise->name, fmt::format("'{}' is not CUDA source", file->name)});
    }
  }
  for (const Notice& notice : own_notices)
    notices.push_back({student.id, notice.item, notice.text});
  return matches;
}

}  // namespace grader

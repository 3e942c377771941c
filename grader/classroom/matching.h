// Decides which of a student's files answers which exercise.
#pragma once

#include <map>
#include <set>

#include "classroom/handed_files.h"

namespace grader {

// The functions that the file gives a body, kernels or not.
std::set<std::string> defined_functions(std::string_view source);

class Matcher {
 public:
  Matcher(const Course& course, std::vector<const Exercise*> assigned);

  // By exercise, with no entry for one that is missing. The matches point into `student`.
  std::map<std::string, Match> match(const Student& student, Notices& notices) const;

  const Exercise* exercise_named_by(const std::string& file_name) const;

 private:
  struct Candidate;
  using Candidates = std::map<const Exercise*, std::vector<Candidate>>;

  bool is_skeleton(const Exercise& exercise, const std::string& text) const;
  std::vector<const Exercise*> exercises_defined_in(const std::string& text) const;
  void match_by_kernel(const HandedFile& file, const Candidates& named, Candidates& found,
                       Notices& notices) const;
  static std::vector<Candidate> contenders(const std::vector<Candidate>& named,
                                           const std::vector<Candidate>& by_kernel,
                                           Notices& notices, const std::string& exercise);
  static Match choose(std::vector<Candidate> candidates, Notices& notices,
                      const std::string& exercise);

  const Course& course_;
  std::vector<const Exercise*> assigned_;
  std::map<std::string, const Exercise*> by_plain_name_;
  std::map<const Exercise*, std::string> skeletons_;
};

}  // namespace grader

// Marks a class's answer files into the folder that also holds its gradebook:
//
//   OUT/papers/PAPER/marks.csv    what awaits the instructor, who fills in a column; it is kept
//   OUT/papers/PAPER/totals.json  what the gradebook reads
//   OUT/papers/PAPER/STUDENT.html feedback
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "exam/bank.h"

namespace grader::exam {

struct HandIn {
  std::string student;
  std::vector<std::string> other_names;  // A roster may have known the student by one of these.
  fs::path file;                         // Empty when the student handed in none.
  std::string problem;                   // Why no file could be chosen, if there were several.
  std::string roster_id;                 // What a paper printed from this roster calls them.
  bool only_on_roster = false;           // Then they count once marks are entered for them.
};

struct Sitting {
  std::string paper;
  uint64_t seed = 0;      // The instructor's. A seed named in a student's file is never trusted.
  bool personal = false;  // For a file that names no variant, where no other file tells.
  int jobs = 0;
};

struct PaperTotal {
  std::string student;
  bool missing = false;
  double points = 0, out_of = 0;
  double unmarked = 0;    // While above 0, `points` is not final.
  std::string problem;    // Why nothing could be marked.
  bool on_paper = false;  // There was no file, only marks entered.
};

struct PaperTotals {
  std::string paper;
  std::vector<PaperTotal> students;
  std::vector<std::string> notes;  // For the instructor, about this run.
};

// Throws Error for a fault of the paper or of marks.csv; a student's fault is their `problem`.
PaperTotals mark_class(const Bank& bank, const Sitting& sitting,
                       const std::vector<HandIn>& everyone, const fs::path& out);

// Of every paper that has been marked into `out`, by name.
std::vector<PaperTotals> read_paper_totals(const fs::path& out);

// Whether a file is, by its name or its header, somebody's answers to `paper`.
bool is_answer_file(const fs::path& file, const std::string& paper);

// Whether it is a sheet as it was handed out. False for a file that cannot be read.
bool is_blank_sheet(const fs::path& file);

// Safe as the name of a file, and different for different students.
std::string file_stem_for(const std::string& student);

}  // namespace grader::exam

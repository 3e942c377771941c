// One variant of a paper, with its numbers drawn and its keys computed. Texts are Markdown.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "exam/bank.h"

namespace grader::exam {

struct Option {
  std::string name;  // What to answer: "B", "yes", "anti".
  std::string text;  // Empty when the name says it all.
  size_t place = 0;  // Before shuffling, so it gives the answer away.
};

struct Part {
  std::string label;  // "3" or "3b"
  Kind kind = Kind::kNumber;
  std::string ask;
  std::string how;  // The form of the answer, its unit and its tolerance.
  double points = 0;
  std::vector<Option> options;
  bool several = false;  // More than one option may be right.
  std::string start;     // What the answer is before it is edited: the code to mend.
  size_t grid_rows = 0, grid_columns = 0;  // Of an empty diagram.
  std::string unit;
  double tolerance = 0;
  std::vector<std::string> variables;
  std::optional<Exercise> exercise;

  // The rest gives the answer away.
  std::string key;        // Typed as an answer, it earns full marks.
  std::string shown_key;  // For a reader.
  double value = 0;
  std::vector<Mistake> mistakes;
  std::vector<Criterion> rubric;

  [[nodiscard]] bool is_numeric() const { return kind == Kind::kCount || kind == Kind::kNumber; }
  [[nodiscard]] bool is_free_text() const;
  [[nodiscard]] bool takes_many_lines() const;
};

struct Question {
  int number = 0;
  std::string id, title;
  std::string text;  // With its code and its conventions.
  std::vector<Part> parts;
  std::string solution;  // Gives the answers away. A diagram is a `space-time` code block.
  std::string see;       // Relative to lectures/: "07-bank-conflicts.md#padding"
  std::string see_text;  // Lecture 7, "Padding"

  [[nodiscard]] double points() const { return total_points(parts); }
};

struct Section {
  std::string title, text;
  std::vector<Question> questions;
  size_t answer = 0;  // How many to answer; 0 for all.

  [[nodiscard]] double points() const;
};

struct Paper {
  std::string name, title, instructions;
  int minutes = 0;
  uint64_t seed = 0;
  std::string variant;  // Identifies what was drawn, and unlike the seed may be shown to students.
  std::vector<Section> sections;

  [[nodiscard]] double points() const { return total_points(sections); }
  [[nodiscard]] std::vector<const Question*> questions() const;
  [[nodiscard]] std::vector<const Part*> parts() const;
  [[nodiscard]] const Part* part(const std::string& label) const;
};

// Seed 0 gives the course's own numbers. Compiles and simulates for keys about code, once for each
// kernel and launch. Safe to call from many threads. Throws Error.
Paper make_paper(const Bank& bank, const std::string& name, uint64_t seed);

uint64_t personal_seed(uint64_t private_seed, const std::string& paper, const std::string& student);

}  // namespace grader::exam

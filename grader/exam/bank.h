// The questions and papers in exams/, as written: before a seed has filled in their numbers.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/exercise.h"
#include "support/files.h"

namespace grader::exam {

enum class Kind {
  kCount,
  kNumber,
  kFormula,
  kChoice,
  kYesNo,
  kDependences,
  kPipeline,
  kCode,
  kDefinition,
  kShortAnswer,
  kEssay,
};

// Of parts, questions or sections, whose `points` may be a field or a function.
template <class Item>
double total_points(const std::vector<Item>& items) {
  double sum = 0;
  for (const Item& item : items) sum += std::invoke(&Item::points, item);
  return sum;
}

struct Mistake {
  std::string answer, why;
};

struct Criterion {
  double points = 0;
  std::string text;
};

// Any text here may hold @{...}.
struct PartTemplate {
  Kind kind = Kind::kNumber;
  std::string ask;
  double points = 0;
  std::string key;  // An expression, or the model answer of free text.
  std::string unit;
  double tolerance = 0;
  std::vector<std::string> variables;
  std::vector<std::string> options;  // In this order, with `key` the right one's number from 1.
  std::vector<std::string> right;    // Or these, shuffled among `wrong`.
  std::vector<Mistake> wrong;
  std::string loop;                 // Ask what this loop carries, or else
  std::string carrying;             // which loops carry "true" or "any" dependences.
  std::vector<std::string> stages;  // Of a pipeline: their lengths in steps.
  std::string items;
  std::vector<Criterion> rubric;
};

// One value of a drawn parameter, or several that belong together: {"gpu.name": ..., "gpu.peak":
// ...}
using Values = std::map<std::string, std::string>;

struct QuestionTemplate {
  std::string id, title;
  std::string see;  // "07-bank-conflicts.md#padding"
  std::string see_text;
  std::string origin;  // "exams/questions/x.toml:12", for errors.
  std::map<std::string, std::vector<Values>> draw;
  Values let, run;
  std::vector<std::string> assertions;  // What the solution takes to be true of the runs.
  std::string text, code, nest, after, solution;
  std::optional<Exercise> exercise;
  std::vector<PartTemplate> parts;

  [[nodiscard]] double points() const { return total_points(parts); }
};

struct SectionTemplate {
  std::string title, text;
  std::vector<std::vector<std::string>> slots;  // Each is filled by one of its questions.
  size_t answer = 0;                            // How many of them to answer; 0 for all.
};

struct PaperTemplate {
  std::string name, title, summary, instructions;
  int minutes = 0;
  bool practice = false;  // May be published, without its key.
  std::vector<SectionTemplate> sections;
};

struct Bank {
  fs::path course;
  std::vector<QuestionTemplate> questions;
  std::vector<PaperTemplate> papers;

  // These throw Error, suggesting the nearest name.
  [[nodiscard]] const QuestionTemplate& question(const std::string& id) const;
  // Also takes the start of a paper's name, or the ids of questions joined by "+".
  [[nodiscard]] PaperTemplate paper(const std::string& name) const;
};

// Empty when the course has no exams/. Throws Error, naming the line at fault.
Bank load_bank(const fs::path& course);

}  // namespace grader::exam

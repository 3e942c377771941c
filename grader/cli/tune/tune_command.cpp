// grader tune.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/learn/desk.h"
#include "support/cpp_lexer.h"
#include "support/error.h"
#include "support/terminal.h"
#include "support/text.h"
#include "toolchain/source_text.h"
#include "tuning/candidates.h"
#include "view/estimate_text.h"
#include "view/gpu_report.h"
#include "view/json.h"

namespace grader {
namespace {

constexpr size_t kMostSourceBytes = 4 << 20;

const Exercise* exercise_for(const Course& course, const Arguments& arguments,
                             const std::string& text) {
  if (arguments.has("--exercise")) return &course.exercise(arguments.value("--exercise"));
  const fs::path file = arguments.value("FILE");
  if (defines_main(text) || arguments.has("--program")) return nullptr;
  for (const Exercise& exercise : course.exercises) {
    if (exercise.name == file.stem()) return &exercise;
  }
  throw Error(fmt::format(
      "{} has no main and is not named after an exercise, so nothing says how to launch and check "
      "it: add a main that exits with 1 on a wrong result, or give --exercise NAME",
      printable(file.string())));
}

// A mistyped name would otherwise rank many copies of one kernel.
void require_used(const std::string& text, const std::vector<Parameter>& parameters) {
  if (text.find("#include \"") != std::string::npos) return;
  for (const Parameter& parameter : parameters) {
    if (!has_identifier(text, parameter.name)) {
      throw Error(fmt::format("the file never uses {}", parameter.name));
    }
  }
}

// By the names that both the table and the JSON give them.
std::vector<std::pair<const char*, uint64_t>> named_counts(const Candidate& candidate) {
  if (!candidate.counts) return {};
  return {{"instructions", candidate.counts->instructions},
          {"sectors", global_sectors(*candidate.counts)},
          {"wavefronts", shared_wavefronts(*candidate.counts)}};
}

std::string ranking_table(const std::vector<Candidate>& candidates,
                          const std::vector<Parameter>& parameters) {
  const Candidate& best = candidates.front();
  std::vector<std::string> header = {"rank"};
  for (const Parameter& parameter : parameters) header.push_back(parameter.name);
  if (best.timing) header.insert(header.end(), {"time", "spread"});
  if (best.estimate) header.insert(header.end(), {"estimate", "limited by"});
  if (best.score) header.emplace_back("score");
  for (const auto& [name, count] : named_counts(best)) header.emplace_back(name);
  std::vector<std::vector<std::string>> rows = {header};
  for (const Candidate& candidate : candidates) {
    if (!candidate.dropped.empty()) break;
    std::vector<std::string> row = {std::to_string(rows.size())};
    for (const std::string& define : candidate.defines) row.push_back(split(define, '=').back());
    if (candidate.timing) {
      row.push_back(duration_text(candidate.timing->seconds));
      row.push_back(fmt::format("{:.1f}%", 100 * candidate.timing->spread));
    }
    if (best.estimate) {
      row.push_back(candidate.estimate ? time_text(candidate.estimate->microseconds) : "-");
      row.emplace_back(candidate.estimate ? limiter_text(candidate.estimate->limit()) : "-");
    }
    if (candidate.score) row.push_back(std::to_string(*candidate.score));
    for (const auto& [name, count] : named_counts(candidate)) row.push_back(with_commas(count));
    rows.push_back(std::move(row));
  }
  return format_table(rows, std::string(header.size(), 'r'));
}

void print_ranking(const std::vector<Candidate>& candidates,
                   const std::vector<Parameter>& parameters, bool on_gpu) {
  const Candidate& best = candidates.front();
  if (best.dropped.empty()) {
    if (on_gpu) {
      fmt::print("Ranked by time on the {}.\n", require_gpu().name);
    } else {
      fmt::print("Ranked by {}; --gpu measures the times.\n",
                 best.estimate ? "the estimated time on " + card_text(best.estimate->card)
                               : "score and then by instructions, for want of an estimate");
    }
    fmt::print("\n{}\n", ranking_table(candidates, parameters));
  }
  bool outputs_differ = false;
  for (const Candidate& candidate : candidates) {
    if (candidate.dropped.empty()) {
      outputs_differ = outputs_differ || candidate.output != best.output;
    } else {
      fmt::print("dropped {}\n    {}\n", join(candidate.defines, " "), candidate.dropped);
    }
  }
  if (outputs_differ) {
    fmt::print("The ranked programs print different things; --same-output drops the odd ones.\n");
  }
  fmt::print("{}\n",
             best.dropped.empty() ? "Best: " + join(best.defines, " ") : "No combination works.");
}

std::string ranking_json(const std::vector<Candidate>& candidates, bool on_gpu) {
  using Json = nlohmann::ordered_json;
  Json json = {{"format", 1}, {"ranked_by", on_gpu ? "time" : "counts"}};
  if (on_gpu) json["card"] = require_gpu().name;
  json["ranked"] = json["dropped"] = Json::array();
  for (const Candidate& candidate : candidates) {
    Json entry;
    for (const std::string& define : candidate.defines) {
      entry["parameters"][split(define, '=').front()] = split(define, '=').back();
    }
    if (!candidate.dropped.empty()) {
      entry["reason"] = candidate.dropped;
      json["dropped"].push_back(entry);
      continue;
    }
    if (candidate.timing) {
      entry["seconds"] = candidate.timing->seconds;
      entry["spread"] = candidate.timing->spread;
    }
    if (candidate.estimate) entry["estimate"] = json_of(*candidate.estimate);
    if (candidate.counts)
      entry["cost"] =
          candidate.estimate ? std::llround(1000 * candidate.estimate->microseconds) : 0;
    if (candidate.score) entry["score"] = *candidate.score;
    for (const auto& [name, count] : named_counts(candidate)) entry[name] = count;
    json["ranked"].push_back(entry);
  }
  return json.dump(2) + '\n';
}

int tune(const Arguments& arguments) {
  const std::vector<Parameter> parameters = parse_parameters(arguments.values("--param"));
  const std::vector<std::vector<std::string>> all = combinations(parameters);
  const Desk desk(arguments);
  const fs::path file = arguments.value("FILE");
  const std::string text =
      without_defaults(clean_source(read_file(file, kMostSourceBytes)), parameters);
  const TuningSubject subject{.file = file,
                              .text = text,
                              .exercise = exercise_for(desk.course, arguments, text),
                              .program_arguments = arguments.after_dashes,
                              .options = desk.options,
                              .on_gpu = arguments.gpu};
  require_used(text, parameters);
  if (arguments.gpu) require_gpu();

  std::vector<Candidate> candidates(all.size());
  parallel_with_progress("Trying", all.size(), arguments.jobs,
                         [&](size_t i) { candidates[i] = try_combination(subject, all[i]); });
  if (arguments.has("--same-output")) drop_odd_outputs(candidates);
  rank(candidates);
  print_ranking(candidates, parameters, arguments.gpu);
  if (!arguments.json.empty()) write_file(arguments.json, ranking_json(candidates, arguments.gpu));
  if (candidates.front().dropped.empty()) return kExitOk;
  return std::ranges::any_of(candidates, [](const Candidate& it) { return it.graders_fault; })
             ? kExitError
             : kExitFellShort;
}

const Registration kTune(
    {.name = "tune",
     .summary = "Search a kernel's parameters",
     .positionals = {{"FILE", "An answer to an exercise, or a program that checks its own result"}},
     .flags = {{"--param", "NAME=A,B", "A macro and the values to try; give one for each macro"},
               {"--exercise", "NAME", "Use this exercise's tests, whatever the file is called"},
               {"--program", "", "Run the file as a program, though its main is in a header"},
               {"--same-output", "", "Drop programs that print something other than most do"}},
     .run = tune,
     .details = "Example: grader tune work/tune-tiles.cu --param TILE_COLS=32,64 --param PATCH=2,4",
     .takes_after_dashes = true});

}  // namespace
}  // namespace grader

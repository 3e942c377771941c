#include "authoring/answer_times.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/cache.h"
#include "support/cpp_lexer.h"
#include "support/error.h"
#include "support/files.h"
#include "support/ranges.h"

namespace grader {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnswerTimes::Answer, fingerprint, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnswerTimes, card, toolkit, answers)

namespace {

constexpr int kTimesFormat = 1;

fs::path times_file(const Exercise& exercise) { return exercise.solution_folder / "times.json"; }

std::string fingerprint_of(const Trial& trial) {
  constexpr size_t kDigits = 12;
  const std::string source = read_text(trial.file);
  std::string code;
  for (const std::string_view token : cpp_code(source)) code.append(token) += ' ';
  return content_hash(code).substr(0, kDigits);
}

}  // namespace

void AnswerTimes::set(const Trial& trial, const std::string& case_name, double seconds) {
  Answer& answer = answers[trial.label];
  answer.fingerprint = fingerprint_of(trial);
  answer.seconds[case_name] = std::stod(fmt::format("{:.4g}", seconds));
}

std::optional<double> AnswerTimes::of(const Trial& trial, const std::string& case_name) const {
  const auto answer = answers.find(trial.label);
  if (answer == answers.end() || answer->second.fingerprint != fingerprint_of(trial))
    return std::nullopt;
  return value_at(answer->second.seconds, case_name);
}

AnswerTimes read_answer_times(const Exercise& exercise) try {
  if (!fs::exists(times_file(exercise))) return {};
  const auto json = nlohmann::json::parse(read_text(times_file(exercise)));
  if (json.at("format") != kTimesFormat) {
    throw Error(fmt::format("{} has format {}, and this grader reads format {}",
                            times_file(exercise).string(), json.at("format").dump(), kTimesFormat));
  }
  return json.get<AnswerTimes>();
} catch (const nlohmann::json::exception& error) {
  throw Error(fmt::format("{} is damaged; `grader gpu time --only {}` writes a new one ({})",
                          times_file(exercise).string(), exercise.name, error.what()));
}

void write_answer_times(const Exercise& exercise, const AnswerTimes& times) {
  nlohmann::json json = times;
  json["format"] = kTimesFormat;
  write_file(times_file(exercise), json.dump(1) + '\n');
}

}  // namespace grader

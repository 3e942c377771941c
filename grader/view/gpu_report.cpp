#include "view/gpu_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "report/names.h"
#include "support/text.h"
#include "view/finding_text.h"
#include "view/json.h"

namespace grader {
namespace {

using Json = nlohmann::ordered_json;

// A timing is good to three digits at best, and more would only make files differ.
std::string three_digits(double value) {
  const double shown = rounded(value, 3);
  return shown >= 100 ? with_commas(std::llround(shown)) : fmt::format("{:#.3g}", shown);
}

std::string first_error(const std::string& diagnostics) {
  const std::vector<std::string> lines = split_lines(diagnostics);
  const auto error = std::ranges::find_if(
      lines, [](const std::string& line) { return line.find("error") != std::string::npos; });
  if (error != lines.end()) return *error;
  return lines.empty() ? "" : lines.front();
}

std::string benchmark_text(const Benchmark& benchmark) {
  const gpu::Timing& timing = benchmark.timing;
  std::string text = fmt::format("  {}: {}", benchmark.name, duration_text(timing.seconds));
  text += timing.repeats > 1 ? fmt::format(" (median of {}, spread {:.1f}%)\n", timing.repeats,
                                           100 * timing.spread)
                             : " (one call, with its copies)\n";
  std::vector<std::string> figures = {rate_text(benchmark), "", baseline_text(benchmark)};
  if (benchmark.floor_seconds > 0) {
    figures[1] = fmt::format("{:.0f}% of the {} roof", 100 * benchmark.roofline_share(),
                             benchmark.memory_bound ? "memory" : "arithmetic");
  }
  std::erase(figures, "");
  return figures.empty() ? text : fmt::format("{}    {}\n", text, join(figures, ", "));
}

}  // namespace

double rounded(double value, int digits) {
  return std::stod(fmt::format("{:.{}g}", value, digits));
}

std::string duration_text(double seconds) {
  if (seconds >= 0.9995) return three_digits(seconds) + " s";
  return seconds >= 0.9995e-3 ? three_digits(seconds * 1e3) + " ms"
                              : three_digits(seconds * 1e6) + " µs";
}

std::string rate_text(const Benchmark& benchmark) {
  const bool in_flops = benchmark.flops > 0 && !benchmark.memory_bound;
  const double work = in_flops ? benchmark.flops : benchmark.bytes;
  if (work <= 0) return "";
  return three_digits(work / benchmark.timing.seconds / 1e9) + (in_flops ? " GFLOP/s" : " GB/s");
}

std::string baseline_text(const Benchmark& benchmark) {
  if (benchmark.baseline.empty()) return "";
  return fmt::format("{:.0f}% of {}", 100 * benchmark.baseline_share(), benchmark.baseline);
}

std::string failure_text(const ExerciseResult& result) {
  for (const Finding& finding : result.findings) {
    if (finding.severity != Severity::kError) continue;
    const std::string line =
        finding.where.line > 0 ? fmt::format(" at line {}", finding.where.line) : "";
    return printable(fmt::format("{}{}: {}", name_of(finding.kind), line,
                                 replace_all(describe(finding), "\n", " ")));
  }
  const std::string why = result.message.empty() ? first_error(result.diagnostics) : result.message;
  return printable(fmt::format("{}: {}", name_of(result.status), replace_all(why, "\n", " ")));
}

std::string gpu_summary(const GpuCheck& check) {
  if (!check.passed()) return failure_text(check.result);
  if (check.benchmarks.empty()) return "passed";
  const Benchmark& first = check.benchmarks.front();
  std::vector<std::string> figures = {duration_text(first.timing.seconds), rate_text(first),
                                      baseline_text(first)};
  std::erase(figures, "");
  return join(figures, ", ");
}

std::string gpu_text(const GpuCheck& check, const gpu::Card& card) {
  const ExerciseResult& result = check.result;
  if (!check.passed()) {
    const std::string what =
        result.failed_case ? fmt::format("the case \"{}\"", result.cases[*result.failed_case].name)
                           : "the run";
    return fmt::format("On the {}, {} failed.\n  {}\n", card.name, what, failure_text(result));
  }
  const auto passed = std::ranges::count_if(
      result.cases, [](const auto& it) { return it.status == Status::kPassed; });
  std::string text = fmt::format("On the {}, {} passed.\n", card.name, counted(passed, "case"));
  for (const Benchmark& benchmark : check.benchmarks) text += benchmark_text(benchmark);
  if (check.benchmarks.empty()) text += "  No benchmark case was timed.\n";
  return text;
}

Json json_of(const Benchmark& benchmark) {
  Json json = {{"case", benchmark.name},
               {"seconds", rounded(benchmark.timing.seconds, 4)},
               {"spread", rounded(benchmark.timing.spread, 2)},
               {"repeats", benchmark.timing.repeats},
               {"flops", benchmark.flops},
               {"bytes", benchmark.bytes}};
  if (benchmark.floor_seconds > 0) {
    json["floor_seconds"] = rounded(benchmark.floor_seconds, 4);
    json["bound"] = benchmark.memory_bound ? "memory" : "arithmetic";
  }
  if (!benchmark.baseline.empty()) {
    json["baseline"] = benchmark.baseline;
    json["baseline_seconds"] = rounded(benchmark.baseline_seconds, 4);
  }
  return json;
}

Benchmark benchmark_from(const Json& json) {
  return {.name = json.at("case"),
          .timing = {json.at("seconds"), json.at("spread"), json.at("repeats")},
          .flops = json.at("flops"),
          .bytes = json.at("bytes"),
          .floor_seconds = json.value("floor_seconds", 0.0),
          .memory_bound = json.value("bound", "") == "memory",
          .baseline = json.value("baseline", ""),
          .baseline_seconds = json.value("baseline_seconds", 0.0)};
}

std::string result_json(const ExerciseResult& result, const GpuCheck& check,
                        const gpu::Card& card) {
  Json json = {{"card", card.name},
               {"status", name_of(check.result.status)},
               {"findings", Json::array()},
               {"benchmarks", Json::array()}};
  for (const Finding& finding : check.result.findings) json["findings"].push_back(json_of(finding));
  for (const Benchmark& it : check.benchmarks) json["benchmarks"].push_back(json_of(it));
  Json whole = json_of(result);
  whole["gpu"] = json;
  return whole.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace grader

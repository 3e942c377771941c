// What a program's own clocks show under `grader run`, and the estimates in its reports.
#include <doctest/doctest.h>

#include <map>
#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/run_grader.h"

namespace grader {
namespace {

struct TimedProgram {
  explicit TimedProgram(std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(),
                 {"run", fs::path(SOURCE_ROOT) / "grader/host/testdata/timeline/times.cu", "--json",
                  "report.json", "--html", "report.html"});
    process = run_grader(flags, folder.path());
    REQUIRE_MESSAGE(process.ok(), process.err);
    for (const std::string& line : split_lines(process.out))
      shown[split(line, ' ').at(0)] = std::stod(split(line, ' ').at(1));
  }

  ScratchFolder folder;
  ProcessResult process;
  std::map<std::string, double> shown;
};

// Real time passes between a program's calls, so on a busy machine a figure can only come out long.
std::map<std::string, double> least_of_runs() {
  std::map<std::string, double> least = TimedProgram().shown;
  for (int run = 0; run < 2; ++run) {
    for (const auto& [name, value] : TimedProgram().shown)
      least[name] = std::min(least[name], value);
  }
  return least;
}

TEST_CASE("a program's clocks show one timeline, with a card's time for the device's work") {
  std::map<std::string, double> shown = least_of_runs();
  const auto about = [](double value) { return doctest::Approx(value).epsilon(0.2); };
  constexpr double kMegahertz = 1980, kSpin = 2'000'000 / kMegahertz;
  CHECK(shown["spin"] == about(kSpin));
  CHECK(shown["two-streams"] == about(kSpin));
  for (const char* in_order : {"one-stream", "default-between", "event-between"})
    CHECK(shown[in_order] == about(2 * kSpin));
  CHECK(shown["sleep"] >= 30000);

  CHECK(shown["pageable"] > 2 * shown["pinned"]);
  CHECK(shown["both-ways"] == about(shown["pinned"]));
  CHECK(shown["one-way-twice"] == about(2 * shown["pinned"]));
  CHECK(shown["managed-first"] > 5 * shown["managed-again"]);
  CHECK(shown["launches"] > 1.5 * shown["graph"]);

  CHECK(shown["cycles"] / kMegahertz == about(shown["events"]));
  CHECK(shown["time-of-day"] == about(shown["events"]));
  CHECK(shown["clock"] > 0.9 * shown["events"]);
}

TEST_CASE("each launch has an estimate, the same in every run, and the reports draw the timeline") {
  const TimedProgram first({"--card", "h200"}), second({"--card", "h200", "--real-clock"});
  const std::string report = read_file(first.folder / "report.json");
  CHECK(report == read_file(second.folder / "report.json"));
  const nlohmann::json estimate =
      nlohmann::json::parse(report).at("launches").back().at("estimate");
  CHECK(estimate.at("card") == "h200");
  CHECK(estimate.at("limit") == "latency");
  CHECK(first.shown.at("events") >= 0.999 * estimate.at("microseconds").get<double>());
  CHECK(has(first.process.err, "Estimated times on an H200"));
  CHECK(has(first.process.err, "Each mark is a stream's number"));
  CHECK(has(first.process.err, "the program's times are estimates for an H200"));
  CHECK(has(read_file(first.folder / "report.html"), "The estimated timeline"));

  // The simulator runs one launch after another, whatever their streams.
  CHECK(second.shown.at("two-streams") > 2 * first.shown.at("two-streams"));
  CHECK_FALSE(has(second.process.err, "the program's times are estimates"));
}

}  // namespace
}  // namespace grader

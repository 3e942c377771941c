#include "grading/score.h"

#include <doctest/doctest.h>

#include "grading/explain.h"
#include "support/error.h"
#include "support/files.h"

namespace grader {
namespace {

const std::vector<Metric> kTranspose = {{.name = "coalescing",
                                         .measure = "global_sectors",
                                         .weight = 35,
                                         .target = 1000,
                                         .naive = 9000},
                                        {.name = "banks",
                                         .measure = "bank_conflicts",
                                         .weight = 25,
                                         .target = 0,
                                         .naive = 1000,
                                         .required = {"coalescing"}}};

int score_of(uint64_t sectors, uint64_t conflicts) {
  LaunchReport launch;
  launch.counts.global_load.cost = sectors;
  launch.counts.shared_load = {.cost = 64 + conflicts, .ideal_cost = 64};
  return total_score(evaluate_metrics(kTranspose, {{&launch, 1}}, Profile::kModern));
}

TEST_CASE("a met target earns its weight, and an unmet one up to four fifths of it") {
  CHECK(score_of(1000, 0) == 100);
  CHECK(score_of(1000, 1) == 94);
  CHECK(score_of(1000, 500) == 85);
  CHECK(score_of(1000, 1000) == 75);
  CHECK(score_of(1000, 5000) == 75);
  CHECK(total_score({}) == 100);
}

TEST_CASE("a metric earns nothing while one that it requires is unmet") {
  CHECK(score_of(9000, 0) == 40);
  CHECK(score_of(5000, 0) == 54);
  const std::vector<Metric> chain = {{.name = "c",
                                      .measure = "launches",
                                      .weight = 30,
                                      .target = 1,
                                      .naive = 2,
                                      .required = {"b"}},
                                     {.name = "b",
                                      .measure = "launches",
                                      .weight = 30,
                                      .target = 1,
                                      .naive = 2,
                                      .required = {"a"}},
                                     {.name = "a", .measure = "ulps", .target = 1, .naive = 2}};
  const auto results = evaluate_metrics(chain, {{}, {{"ulps", 3}}}, Profile::kModern);
  CHECK(results[0].blocked_by == "a");
  CHECK(total_score(results) == 40);
}

TEST_CASE("cgma counts the problem's flops, not those executed") {
  LaunchReport launch;
  launch.counts.flops = 1'000'000;
  launch.counts.global_load.accesses = 30;
  launch.counts.global_store.accesses = 10;
  CHECK(measure_value("cgma", {{&launch, 1}, {{"useful_flops", 80}}}) == 2);
  CHECK_THROWS_WITH(measure_value("cgma", {{&launch, 1}}), doctest::Contains("useful_flops"));
  CHECK_THROWS_AS(measure_value("cmga", {{&launch, 1}}), Error);
}

TEST_CASE("counts add up over launches, and a cap holds for the largest") {
  const std::vector<LaunchReport> launches = {{.kernel = "a", .shared_bytes = 100, .depth = 7},
                                              {.kernel = "b", .shared_bytes = 300, .depth = 5}};
  CHECK(measure_value("depth", {launches}) == 12);
  CHECK(broken_caps({.caps = {{"shared_bytes", 300}}}, {launches}, "a.cu").empty());
  CHECK(broken_caps({.caps = {{"shared_bytes", 299}}}, {launches}, "a.cu").size() == 1);
  Metric of_kernel{.measure = "depth", .kernel = "b", .weight = 60, .target = 5, .naive = 9};
  CHECK(evaluate_metrics({of_kernel}, {launches}, Profile::kModern)[0].met);
  of_kernel.kernel = "never_launched";
  CHECK(evaluate_metrics({of_kernel}, {launches}, Profile::kModern)[0].points == 0);
}

TEST_CASE("a guard caps the score, and takes nothing from a lower one") {
  const LaunchReport launch{.counts = {.instructions = 100, .expansion = 30}};
  const auto guarded = [&](double limit, double points) {
    return total_score({{.points = points}}, evaluate_guards({{"weighted_instructions", limit}},
                                                             {{&launch, 1}}, Profile::kModern));
  };
  CHECK(guarded(130, 60) == 100);
  CHECK(guarded(129, 60) == 80);
  CHECK(guarded(129, 35) == 75);
}

TEST_CASE("the authors' guide names every measure that does not follow a pattern") {
  const std::string guide = read_file(SOURCE_ROOT "/docs/writing-exercises.md");
  for (const Measure& measure : all_measures()) {
    const std::string& name = measure.name;
    if (name.starts_with("global_") || name.starts_with("shared_") || name.starts_with("texture_"))
      continue;
    CHECK_MESSAGE(guide.find('`' + name + '`') != std::string::npos, name);
  }
}

TEST_CASE("a warp's request is told in words") {
  WarpAccess column{.space = MemorySpace::kShared,
                    .variable = "tile",
                    .lanes = ~0U,
                    .bytes_per_lane = 4,
                    .cost = 32,
                    .ideal_cost = 1};
  for (int64_t lane = 0; lane < 32; ++lane) column.offsets[lane] = 128 * lane;
  CHECK(describe_access(column, Profile::kModern) ==
        "lanes 0..31 read words 0, 32, 64, ... 992 of tile: all in bank 0");
  CHECK(describe_branch({.warp = 2, .lanes = 0xFFFF, .taken = 0x5555}) ==
        "in warp 2, lanes 0, 2, 4, ... 14 went one way and lanes 1, 3, 5, ... 15 the other");
  CHECK(describe_lanes(1U << 31) == "lane 31");
  CHECK(format_measure(1, "barriers a block") == "1 barrier a block");
  CHECK(format_measure(1, "divergent branches") == "1 divergent branch");
  CHECK(format_measure(1500, "launches") == "1,500 launches");
}

}  // namespace
}  // namespace grader

#include "testkit/testkit.h"

using namespace grader::testkit;

void summarises(int sensors, int steps, double reach = 3, double noise = 1) {
  // Each sensor has a level of its own, so that some never cross zero.
  const auto level = rng().floats(sensors, -reach, reach);
  auto samples = rng().floats(sensors * steps, -noise, noise);
  for (size_t i = 0; i < samples.size(); ++i) samples[i] += level[i % sensors];
  const auto stats = output<float>("stats", 4 * sensors).columns(sensors);
  launch("summarise", ceil_div(sensors, 128), 128, input("samples", samples), stats, sensors,
         steps);

  std::vector<Sum> expected(stats.size());
  for (int s = 0; s < sensors; ++s) {
    float least = samples[s], greatest = samples[s];
    for (int t = 0; t < steps; ++t) {
      const float sample = samples[t * sensors + s];
      expected[s] += sample;
      expected[sensors + s] += double{sample} * sample;
      least = std::min(least, sample);
      greatest = std::max(greatest, sample);
    }
    expected[2 * sensors + s] += least;
    expected[3 * sensors + s] += greatest;
  }
  expect_sums(stats, expected);
  useful_flops(5.0 * sensors * steps);
  useful_bytes(4.0 * sensors * (steps + 4));
}

TEST_CASE("2 sensors, 3 steps") { summarises(2, 3); }
TEST_CASE("150 sensors, 11 steps") { summarises(150, 11); }
TEST_CASE("256 sensors, 64 steps" * scored()) { summarises(256, 64); }
TEST_CASE("512K sensors, 64 steps" * benchmark()) { summarises(1 << 19, 64); }

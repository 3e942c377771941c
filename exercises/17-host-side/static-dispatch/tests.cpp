#include "testkit/testkit.h"

using namespace grader::testkit;

void integrates_curve(int kind, float p, float q, const std::vector<float>& ends, int steps) {
  const int n = static_cast<int>(ends.size());
  const auto areas = output<float>("areas", n);
  launch("integrate", ceil_div(n, 256), 256, kind, p, q, input("ends", ends), areas, n, steps);

  // The bounds follow the sizes of the terms, which suits any order of summing.
  const double error = (2.0 * steps + 16) * std::numeric_limits<float>::epsilon();
  std::vector<double> expected(n), bounds(n);
  for (int i = 0; i < n; ++i) {
    const double width = static_cast<double>(ends[i]) / steps;
    for (int step = 0; step < steps; ++step) {
      const double x = (step + 0.5) * width, line = p * x + q, ramp = p * x < q ? p * x : q;
      const double size = std::fabs(p * x) + std::fabs(q);
      expected[i] += width * (kind == 0 ? line : kind == 1 ? line * x : ramp);
      bounds[i] += error * std::fabs(width * (kind == 0 ? size : kind == 1 ? size * x : ramp));
    }
  }
  expect_within(areas, expected, bounds);
  useful_flops(5.0 * n * steps);
}

void integrates(int kind, int n, int steps, float sign = 1) {
  const float p = sign * rng().floats(1, 1, 2)[0], q = sign * rng().floats(1, 1, 2)[0];
  integrates_curve(kind, p, q, rng().floats(n, 0.1, 4), steps);
}

void integrates_each_kind(int n, int steps) {
  for (int kind = 0; kind < 3; ++kind) integrates(kind, n, steps);
}

TEST_CASE("300 areas of 7 steps") { integrates_each_kind(300, 7); }
TEST_CASE("1,024 areas of 64 steps" * scored()) { integrates_each_kind(1024, 64); }
TEST_CASE("512K areas of 256 steps" * benchmark()) { integrates(1, 1 << 19, 256); }

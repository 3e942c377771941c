#include "testkit/testkit.h"

using namespace grader::testkit;

// Checks one ring in `every`.
void smooths(int n, int steps, int every = 1, double scale = 1) {
  const auto in = rng().floats(n, -scale, scale);
  const auto out = output<float>("out", n);
  launch("smooth", ceil_div(n, 256), 256, input("in", in), out, n, steps);

  auto expected = convert<double>(out.read());
  for (int first = 0; first < n; first += 256 * every) {
    const int length = std::min(256, n - first);
    double* ring = &expected[first];
    std::copy_n(&in[first], length, ring);
    for (int step = 0; step < steps; ++step) {
      const std::vector<double> old(ring, ring + length);
      for (int t = 0; t < length; ++t)
        ring[t] =
            0.25 * old[(t + length - 1) % length] + 0.5 * old[t] + 0.25 * old[(t + 1) % length];
    }
  }
  expect_near(out, expected, {.absolute = 3e-7 * (steps + 1) * scale});
  useful_flops(5.0 * n * steps);
}

TEST_CASE("one full ring, 1 step") { smooths(256, 1); }
TEST_CASE("300 elements, 4 steps") { smooths(300, 4); }
TEST_CASE("1,024 elements, 16 steps" * scored()) { smooths(1024, 16); }
TEST_CASE("4M elements, 100 steps" * benchmark()) { smooths(1 << 22, 100, 61); }

#include "testkit/testkit.h"

using namespace grader::testkit;

// The sound lasts 0.05 s, in which the highest partial makes up to 100 turns.
void rings(int n, int partials, Random& random = rng(), double scale = 1) {
  const auto amplitude = random.floats(partials, 0.2 * scale, 2 * scale);
  const auto decay = random.floats(partials, 0, 200);
  const auto frequency = random.floats(partials, 50, 2000);
  const float dt = 0.05f / static_cast<float>(n);
  const auto out = output<float>("out", n);
  launch("ring_bell", ceil_div(n, 128), 128, input("amplitude", amplitude), input("decay", decay),
         input("frequency", frequency), partials, dt, out, n);

  const double turn = 2 * std::acos(-1.0);
  std::vector<double> expected(n);
  for (int i = 0; i < n; ++i) {
    const double t = static_cast<double>(i) * dt;
    for (int p = 0; p < partials; ++p) {
      expected[i] += amplitude[p] * std::exp(-decay[p] * t) * std::sin(turn * frequency[p] * t);
    }
  }
  const double loudest = std::accumulate(amplitude.begin(), amplitude.end(), 0.0);
  expect_near(out, expected, {.absolute = 5e-4 * loudest});
  useful_flops(8.0 * n * partials);  // The exponential and the sine count as one each.
}

TEST_CASE("128 samples of 1 partial") { rings(128, 1); }
TEST_CASE("300 samples of 5 partials") { rings(300, 5); }
TEST_CASE("2,048 samples of 32 partials" * scored()) {
  Random bell(2);
  rings(2048, 32, bell);
}
TEST_CASE("256K samples of 128 partials" * benchmark()) { rings(1 << 18, 128); }

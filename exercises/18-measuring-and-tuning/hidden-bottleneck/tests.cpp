#include "testkit/testkit.h"

using namespace grader::testkit;

// To keep a large case quick to set up, the sensors' readings repeat after this many sensors.
constexpr int kDifferentSensors = 4099;

void smooths(int n, int words, double scale = 1) {
  const auto levels = rng().floats(16, -scale, scale);
  symbol<float>("levels", 16).write(levels);

  Random readings(n + words);  // The same under every --seed, so that the counts are too.
  const int different = std::min(n, kDifferentSensors);
  std::vector<unsigned> codes(n * words), row(different);
  std::vector<double> expected(n);
  for (int w = 0; w < words; ++w) {
    for (int i = 0; i < different; ++i) {
      row[i] = static_cast<unsigned>(readings.bits());
      for (int k = 0; k < 8; ++k)
        expected[i] = 0.99 * expected[i] + 0.01 * levels[(row[i] >> (4 * k)) & 15];
    }
    for (int i = 0; i < n; i += different)
      std::copy_n(row.begin(), std::min(different, n - i), codes.begin() + w * n + i);
  }
  for (int i = different; i < n; ++i) expected[i] = expected[i - different];

  const auto out = output<float>("out", n);
  launch("smooth", ceil_div(n, 256), 256, input("codes", codes), out, n, words);
  expect_near(out, expected, {.absolute = 2e-5 * scale});
  useful_flops(3.0 * 8 * words * n);
  useful_bytes(4.0 * (words + 1) * n);
}

TEST_CASE("300 sensors, 24 readings") { smooths(300, 3); }
TEST_CASE("2,048 sensors, 128 readings" * scored()) { smooths(2048, 16); }
TEST_CASE("4M sensors, 128 readings" * benchmark()) { smooths(1 << 22, 16); }

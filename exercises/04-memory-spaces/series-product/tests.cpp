#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(int n, double scale = 1) {
  const auto x = rng().doubles(n, -scale, scale), y = rng().doubles(n, -4 * scale, 4 * scale);
  const auto z = output<double>("z", n);
  launch({.name = "series_product", .shared_bytes = 8192}, 1, n, input("x", x), input("y", y), z);

  std::vector<Sum> expected(n);
  for (int k = 0; k < n; ++k) {
    for (int i = 0; i <= k; ++i) expected[k] += static_cast<long double>(x[i]) * y[k - i];
  }
  expect_sums(z, expected);
  useful_flops(1.0 * n * n);
}

TEST_CASE("3 terms") { multiplies(3); }
TEST_CASE("100 terms") { multiplies(100); }
TEST_CASE("256 terms" * scored()) { multiplies(256); }
// One launch is too short to time.
TEST_CASE("256 terms, 100 times" * benchmark()) {
  for (int repeat = 0; repeat < 100; ++repeat) multiplies(256);
}

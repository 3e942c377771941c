#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(int terms, double scale = 1) {
  const auto x = rng().doubles(terms, -scale, scale), y = rng().doubles(terms, -scale, scale);
  const auto z = output<double>("z", terms);
  launch({.name = "series_padded", .shared_bytes = 8192}, 1, terms, input("x", x), input("y", y),
         z);

  std::vector<Sum> expected(terms);
  for (int k = 0; k < terms; ++k) {
    for (int i = 0; i <= k; ++i) expected[k] += static_cast<long double>(x[i]) * y[k - i];
  }
  expect_sums(z, expected);
  useful_flops(1.0 * terms * terms);
}

TEST_CASE("3 terms") { multiplies(3); }
TEST_CASE("70 terms, a ragged last warp") { multiplies(70); }
TEST_CASE("256 terms" * scored()) { multiplies(256); }
// One launch is too short to time.
TEST_CASE("256 terms, 100 times" * benchmark()) {
  for (int repeat = 0; repeat < 100; ++repeat) multiplies(256);
}

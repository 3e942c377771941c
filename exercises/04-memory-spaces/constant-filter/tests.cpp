#include "testkit/testkit.h"

using namespace grader::testkit;

void filters(int n, int taps, double scale = 1) {
  // The weights beyond `taps` are not zero, and must not be used.
  const auto weights = rng().floats(64, -scale, scale);
  const auto in = rng().floats(n + taps - 1, -scale, scale);
  symbol<float>("weights", 64).write(weights);
  const auto out = output<float>("out", n);
  launch("filter", ceil_div(n, 128), 128, input("in", in), out, n, taps);

  std::vector<Sum> expected(n);
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < taps; ++k) expected[i] += double{weights[k]} * in[i + k];
  }
  expect_sums(out, expected);
  useful_flops(2.0 * n * taps);
}

TEST_CASE("2 outputs, 3 taps") { filters(2, 3); }
TEST_CASE("300 outputs, 9 taps") { filters(300, 9); }
TEST_CASE("1,024 outputs, 32 taps" * scored()) { filters(1024, 32); }
TEST_CASE("4M outputs, 32 taps" * benchmark()) { filters(1 << 22, 32); }

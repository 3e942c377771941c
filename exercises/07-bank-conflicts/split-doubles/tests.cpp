#include "testkit/testkit.h"

using namespace grader::testkit;

void filters(int n, double scale = 1) {
  const auto in = rng().doubles(n + 4, -scale, scale);
  const auto out = output<double>("out", n);
  launch("binomial_filter", ceil_div(n, 256), 256, input("in", in), out, n);

  const std::array<long double, 5> weights{1, 4, 6, 4, 1};
  std::vector<Sum> expected(n);
  for (int i = 0; i < n; ++i) {
    for (int d = 0; d < 5; ++d) expected[i] += weights[d] * in[i + d];
  }
  expect_sums(out, expected);
  useful_flops(9.0 * n);
  useful_bytes(16.0 * n);
}

TEST_CASE("2 outputs") { filters(2); }
TEST_CASE("600 outputs") { filters(600); }
TEST_CASE("4,096 outputs" * scored()) { filters(4096); }
TEST_CASE("8M outputs" * benchmark()) { filters(1 << 23); }

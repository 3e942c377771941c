#include "testkit/testkit.h"

using namespace grader::testkit;

void smooths(int n, double scale = 1) {
  const auto in = rng().floats(n, -scale, scale);
  const auto out = output<float>("out", n);
  launch("smooth", ceil_div(n, 256), 256, input("in", in), out, n);

  std::vector<Sum> expected(n);
  for (int i = 0; i < n; ++i) {
    for (int d = -8; d <= 8; ++d)
      expected[i] += (9 - std::abs(d)) / 81.0 * in[std::clamp(i + d, 0, n - 1)];
  }
  expect_sums(out, expected);
  useful_flops(34.0 * n);
  useful_bytes(8.0 * n);
}

TEST_CASE("512 elements") { smooths(512); }
TEST_CASE("300 elements") { smooths(300); }
TEST_CASE("4,096 elements" * scored()) { smooths(4096); }
TEST_CASE("4M elements" * benchmark()) { smooths(1 << 22); }

#include "testkit/testkit.h"

using namespace grader::testkit;

void differences(int n) {
  const auto in = rng().floats(n);
  const auto out = output<float>("out", n);
  launch("difference", ceil_div(n, 256), 256, input("in", in), out, n);

  std::vector<float> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = (i + 1 < n ? in[i + 1] : 0) - (i > 0 ? in[i - 1] : 0);
  expect_equal(out, expected);
  useful_bytes(8.0 * n);
}

TEST_CASE("4 elements") { differences(4); }
TEST_CASE("700 elements") { differences(700); }
TEST_CASE("4,096 elements" * scored()) { differences(4096); }
TEST_CASE("16M elements" * benchmark()) { differences(1 << 24); }

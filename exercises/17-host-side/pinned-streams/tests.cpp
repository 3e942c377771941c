#include "testkit/testkit.h"

using namespace grader::testkit;

void curves(int n) {
  const auto in = rng().floats(n, 0, 1);
  const auto out = host_output<float>("out", n);
  call("apply_curve", host_input("in", in), out, n);

  std::vector<double> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = 1.0 * in[i] * in[i] * (3 - 2.0 * in[i]);
  expect_near(out, expected, {.absolute = 1e-6});
  useful_bytes(8.0 * n);
}

TEST_CASE("1,024 elements") { curves(1024); }
TEST_CASE("5,003 elements") { curves(5003); }
TEST_CASE("65,536 elements" * scored()) { curves(65536); }
TEST_CASE("16M elements" * benchmark()) { curves(1 << 24); }

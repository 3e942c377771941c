#include "testkit/testkit.h"

using namespace grader::testkit;

void blends(int n, float t) {
  const auto a = rng().floats(n), b = rng().floats(n);
  const auto out = host_output<float>("out", n);
  call("blend", host_input("a", a), host_input("b", b), out, n, t);

  std::vector<double> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = (1.0 - t) * a[i] + 1.0 * t * b[i];
  expect_near(out, expected, {.absolute = 1e-6});
  useful_bytes(12.0 * n);
}

TEST_CASE("256 elements") { blends(256, 0.25f); }
TEST_CASE("1,500 elements") { blends(1500, 0.6f); }
TEST_CASE("4,096 elements" * scored()) { blends(4096, 0.3f); }
TEST_CASE("4M elements" * benchmark()) { blends(1 << 22, 0.3f); }

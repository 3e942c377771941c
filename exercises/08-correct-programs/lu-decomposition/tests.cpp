#include "testkit/testkit.h"

using namespace grader::testkit;

void factors(int n) {
  auto values = rng().floats(n * n);
  for (int i = 0; i < n; ++i) values[i * n + i] += n + 1;
  const auto a = host_in_out("a", values).columns(n);
  call("lu_decompose", a, n);

  auto lu = convert<double>(values);
  for (int k = 0; k < n - 1; ++k) {
    for (int i = k + 1; i < n; ++i) {
      lu[i * n + k] /= lu[k * n + k];
      for (int j = k + 1; j < n; ++j) lu[i * n + j] -= lu[i * n + k] * lu[k * n + j];
    }
  }
  expect_near(a, lu, {.absolute = 1e-5, .relative = 2e-5});
  useful_flops(2.0 * n * n * n / 3);
}

TEST_CASE("5 x 5") { factors(5); }
TEST_CASE("37 x 37") { factors(37); }
TEST_CASE("96 x 96" * scored()) { factors(96); }
TEST_CASE("1024 x 1024" * benchmark()) { factors(1024); }

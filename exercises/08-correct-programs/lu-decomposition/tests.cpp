#include "testkit/testkit.h"

using namespace grader::testkit;

void factors(int n, float scale = 1) {
  auto values = rng().floats(n * n);
  for (int i = 0; i < n; ++i) values[i * n + i] += n + 1;
  for (float& value : values) value *= scale;
  const auto a = host_in_out("a", values).columns(n);
  call("lu_decompose", a, n);

  auto lu = convert<double>(values);
  for (int k = 0; k < n - 1; ++k) {
    for (int i = k + 1; i < n; ++i) {
      lu[i * n + k] /= lu[k * n + k];
      for (int j = k + 1; j < n; ++j) lu[i * n + j] -= lu[i * n + k] * lu[k * n + j];
    }
  }
  // U grows with the matrix, and L does not.
  std::vector<double> bounds(lu.size());
  for (int i = 0; i < n * n; ++i)
    bounds[i] = 1e-5 * (i % n >= i / n ? scale : 1) + 2e-5 * std::fabs(lu[i]);
  expect_within(a, lu, bounds);
  useful_flops(2.0 * n * n * n / 3);
}

TEST_CASE("5 x 5") { factors(5); }
TEST_CASE("37 x 37") { factors(37); }
TEST_CASE("96 x 96" * scored()) { factors(96); }
TEST_CASE("1024 x 1024" * benchmark()) { factors(1024); }

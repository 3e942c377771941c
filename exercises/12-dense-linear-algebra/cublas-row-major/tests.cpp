#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(int m, int n, int k) {
  const auto a = rng().floats(m * k), b = rng().floats(k * n);
  const auto c = host_output<float>("c", m * n).columns(n);
  call("multiply", host_input("a", a), host_input("b", b), c, m, n, k);
  expect_matrix_product(c, a, b, m, n, k);

  std::vector<float> transposed(b.size());
  for (int i = 0; i < k * n; ++i) transposed[i % n * k + i / n] = b[i];
  const auto again = host_output<float>("c of multiply_transposed", m * n).columns(n);
  call("multiply_transposed", host_input("a", a), host_input("b", transposed), again, m, n, k);
  expect_matrix_product(again, a, b, m, n, k);
}

TEST_CASE("5 x 5 x 5, square") { multiplies(5, 5, 5); }
TEST_CASE("48 x 64 x 32" * scored()) { multiplies(48, 64, 32); }
TEST_CASE("2048 x 2048 x 2048" * benchmark()) { multiplies(2048, 2048, 2048); }

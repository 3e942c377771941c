#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(int m, int n, int k, double scale = 1) {
  const auto a = rng().floats(m * k, -scale, scale), b = rng().floats(k * n, -scale, scale);
  const auto c = output<float>("c", m * n).columns(n);
  launch("matmul", {ceil_div(n, 32), ceil_div(m, 8)}, {32, 8}, input("a", a), input("b", b), c, m,
         n, k);
  expect_matrix_product(c, a, b, m, n, k);
}

TEST_CASE("m = 2, n = 2, k = 3") { multiplies(2, 2, 3); }
TEST_CASE("m = 19, n = 45, k = 13") { multiplies(19, 45, 13); }
TEST_CASE("m = n = k = 64" * scored()) { multiplies(64, 64, 64); }
TEST_CASE("m = n = k = 4096" * benchmark()) { multiplies(4096, 4096, 4096); }

#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(int m, int n, int k, double scale = 1) {
  const auto a = rng().floats(m * k, -scale, scale), b = rng().floats(k * n, -scale, scale);
  const auto c = output<float>("c", m * n).columns(n);
  launch("matmul", {ceil_div(n, 16), ceil_div(m, 16)}, {16, 16}, input("a", a), input("b", b), c, m,
         n, k);
  expect_matrix_product(c, a, b, m, n, k);
}

TEST_CASE("m = n = 16, k = 48") { multiplies(16, 16, 48); }
TEST_CASE("m = 20, n = 40, k = 18") { multiplies(20, 40, 18); }
TEST_CASE("m = n = 64, k = 128" * scored()) { multiplies(64, 64, 128); }
TEST_CASE("m = n = k = 4096" * benchmark()) { multiplies(4096, 4096, 4096); }

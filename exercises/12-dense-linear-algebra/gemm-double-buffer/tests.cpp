#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(int m, int n, int k, double scale = 1) {
  const auto a = rng().floats(m * k, -scale, scale), b = rng().floats(k * n, -scale, scale);
  const auto c = output<float>("c", m * n).columns(n);
  launch("gemm", {ceil_div(n, 128), ceil_div(m, 128)}, 256, input("a", a), input("b", b), c, m, n,
         k);
  expect_matrix_product(c, a, b, m, n, k);
}

TEST_CASE("70 x 76 x 36, part of a tile") { multiplies(70, 76, 36); }
TEST_CASE("131 x 136 x 20, four blocks" * large()) { multiplies(131, 136, 20); }
TEST_CASE("128 x 256 x 128" * scored()) { multiplies(128, 256, 128); }
TEST_CASE("4096 x 4096 x 4096" * benchmark()) { multiplies(4096, 4096, 4096); }

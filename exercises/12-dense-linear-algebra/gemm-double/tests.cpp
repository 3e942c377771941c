#include "testkit/testkit.h"

using namespace grader::testkit;

void run_gemm(const std::vector<double>& a, const std::vector<double>& b, const Buffer<double>& c,
              int m, int n, int k, double alpha, double beta) {
  launch("gemm", {ceil_div(n, 128), ceil_div(m, 128)}, 256, input("a", a), input("b", b), c, m, n,
         k, alpha, beta);
}

void multiplies(int m, int n, int k, double scale = 1) {
  const auto a = rng().doubles(m * k, -scale, scale), b = rng().doubles(k * n, -scale, scale);
  const auto c = output<double>("c", m * n).columns(n);
  run_gemm(a, b, c, m, n, k, 1, 0);
  expect_matrix_product(c, a, b, m, n, k);
}

void updates(int m, int n, int k, double alpha, double beta, double old_scale = 1) {
  const auto a = rng().doubles(m * k), b = rng().doubles(k * n);
  const auto old = rng().doubles(m * n, -old_scale, old_scale);
  const auto c = in_out("c", old).columns(n);
  run_gemm(a, b, c, m, n, k, alpha, beta);

  auto expected = matrix_product(a, b, m, n, k);
  for (int i = 0; i < m * n; ++i) {
    expected[i].value *= alpha;
    expected[i].magnitude *= std::fabs(alpha);
    expected[i] += beta * old[i];
  }
  expect_sums(c, expected, 2);
}

TEST_CASE("70 x 74 x 34, alpha and beta") { updates(70, 74, 34, 0.7, -1.3); }
TEST_CASE("128 x 256 x 128" * scored()) { multiplies(128, 256, 128); }
TEST_CASE("4096 x 4096 x 4096" * benchmark()) { multiplies(4096, 4096, 4096); }

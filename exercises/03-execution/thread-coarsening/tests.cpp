#include "testkit/testkit.h"

using namespace grader::testkit;

void evaluates(int terms, int n, double reach = 1.05, double scale = 1) {
  const auto coefficients = rng().floats(terms, -scale, scale);
  const auto x = rng().floats(n, -reach, reach);
  const auto y = output<float>("y", n);
  launch("polynomial", ceil_div(n, 1024), 128, input("coefficients", coefficients), input("x", x),
         y, terms, n);

  std::vector<Sum> expected(n);
  for (int i = 0; i < n; ++i) {
    long double power = 1;
    for (const float coefficient : coefficients) {
      expected[i] += coefficient * power;
      power *= x[i];
    }
  }
  expect_sums(y, expected, 2);
  useful_flops(2.0 * terms * n);
}

TEST_CASE("3 terms, 1,024 points") { evaluates(3, 1024); }
TEST_CASE("7 terms, 1,500 points") { evaluates(7, 1500); }
TEST_CASE("32 terms, 4,096 points" * scored()) { evaluates(32, 4096); }
TEST_CASE("32 terms, 16M points" * benchmark()) { evaluates(32, 1 << 24); }

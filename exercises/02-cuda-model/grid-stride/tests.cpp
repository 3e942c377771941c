#include "testkit/testkit.h"

using namespace grader::testkit;

void updates(int n, int blocks, int threads, double scale = 1) {
  const auto a = static_cast<float>(rng().real(1.5, 3));
  const auto x = rng().floats(std::max(n, 1), -scale, scale);
  const auto before = rng().floats(x.size(), -scale, scale);
  const auto y = in_out("y", before);
  launch("saxpy", blocks, threads, a, input("x", x), y, n);

  std::vector<Sum> expected(x.size());
  for (size_t i = 0; i < x.size(); ++i) expected[i] += before[i];
  for (int i = 0; i < n; ++i) expected[i] += double{a} * x[i];
  expect_sums(y, expected);
  useful_bytes(3.0 * sizeof(float) * n);
}

TEST_CASE("100 elements, 2 blocks of 64") { updates(100, 2, 64); }
TEST_CASE("1,000 elements, 3 blocks of 64") { updates(1000, 3, 64); }
TEST_CASE("32,768 elements, 8 blocks of 128" * scored()) { updates(32768, 8, 128); }
TEST_CASE("64M elements, 4,096 blocks of 256" * benchmark()) { updates(1 << 26, 4096, 256); }

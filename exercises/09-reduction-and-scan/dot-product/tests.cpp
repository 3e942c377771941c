#include "testkit/testkit.h"

using namespace grader::testkit;

// Small whole numbers add exactly in any order, so one lost product shows however long the sum.
std::vector<float> whole_numbers(int n) {
  std::vector<float> values = convert<float>(rng().ints(n, -4, 3));
  for (float& value : values) value += value >= 0 ? 1 : 0;
  return values;
}

Buffer<float> dot(const std::vector<float>& a, const std::vector<float>& b, int blocks) {
  const auto result = in_out("result", std::vector<float>{0});
  const int n = static_cast<int>(a.size());
  launch("dot_product", blocks, 256, input("a", a), input("b", b), result, n);
  useful_bytes(8.0 * n);
  return result;
}

void multiplies_exactly(int n, int blocks) {
  const auto a = whole_numbers(n), b = whole_numbers(n);
  double expected = 0;
  for (int i = 0; i < n; ++i) expected += a[i] * b[i];
  expect_near(dot(a, b, blocks), {expected}, {});
}

void multiplies_fractions(int n, int blocks, double scale = 1) {
  const auto a = rng().floats(n, -scale, scale), b = rng().floats(n, -scale, scale);
  Sum expected;
  for (int i = 0; i < n; ++i) expected += static_cast<double>(a[i]) * b[i];
  expect_sums(dot(a, b, blocks), {expected});
}

TEST_CASE("64 fractions, one block") { multiplies_fractions(64, 1); }
TEST_CASE("5,003 elements, two blocks") { multiplies_exactly(5003, 2); }
TEST_CASE("131,072 elements, 8 blocks" * scored()) { multiplies_exactly(131072, 8); }
TEST_CASE("128M elements" * benchmark()) { multiplies_exactly(1 << 27, 2048); }

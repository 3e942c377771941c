#include "testkit/testkit.h"

using namespace grader::testkit;

void marks(const std::vector<float>& in, float threshold) {
  const int n = static_cast<int>(in.size());
  const auto bits = output<unsigned>("bits", ceil_div(n, 32));
  const auto count = in_out("count", std::vector<int>{0});
  launch("mark_above", ceil_div(n, 256), 256, input("in", in), threshold, bits, count, n);

  std::vector<unsigned> expected(bits.size());
  int passed = 0;
  for (int i = 0; i < n; ++i) {
    if (in[i] > threshold) {
      expected[i / 32] |= 1u << (i % 32);
      ++passed;
    }
  }
  expect_equal(bits, expected);
  expect_equal(count, {passed});
  useful_bytes(4.125 * n);
}

TEST_CASE("5 elements") { marks({0.9f, 0.1f, 0.5f, 0.7f, 0.8f}, 0.5f); }
TEST_CASE("600 elements") { marks(rng().floats(600), 0.25f); }
TEST_CASE("8,192 elements" * scored()) { marks(Random(4).floats(8192), 0); }
TEST_CASE("32M elements" * benchmark()) { marks(rng().floats(1 << 25), 0); }

#include "testkit/testkit.h"

using namespace grader::testkit;

void finds_max(const std::vector<float>& in) {
  const int n = static_cast<int>(in.size());
  const auto result = in_out("result", std::vector<float>{-INFINITY});
  launch("find_max", ceil_div(n, 256), 256, input("in", in), result, n);
  expect_equal(result, {*std::max_element(in.begin(), in.end())});
  useful_bytes(4.0 * n);
}

TEST_CASE("three negative elements") { finds_max({-3.5f, -1.25f, -2}); }
TEST_CASE("700 elements of both signs") { finds_max(rng().floats(700, -100, 100)); }
TEST_CASE("8,192 elements" * scored()) { finds_max(Random(6).floats(8192, -100, 100)); }
TEST_CASE("32M elements" * benchmark()) { finds_max(rng().floats(1 << 25, -100, 100)); }

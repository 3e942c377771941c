#include "testkit/testkit.h"

using namespace grader::testkit;

void builds(int n, int low = -9999, int high = 9999) {
  const auto in = rng().ints(n, low, high);
  const auto out = output<int>("out", n);
  launch("build_tree", ceil_div(n, 512), 256, input("in", in), out, n);

  std::vector<int> expected(n);
  for (int i = 0; i < n; ++i) {
    const int position = i % 512 + 1;
    for (int back = 0; back < (position & -position); ++back) expected[i] += in[i - back];
  }
  expect_equal(out, expected);
  useful_bytes(8.0 * n);
}

TEST_CASE("8 elements") { builds(8); }
TEST_CASE("1,300 elements") { builds(1300); }
TEST_CASE("4,096 elements" * scored()) { builds(4096); }
TEST_CASE("8M elements" * benchmark()) { builds(1 << 23); }

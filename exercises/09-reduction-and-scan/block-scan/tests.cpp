#include "testkit/testkit.h"

using namespace grader::testkit;

void scans(const std::vector<int>& in) {
  const int n = static_cast<int>(in.size());
  const auto out = output<int>("out", n);
  launch("block_scan", ceil_div(n, 512), 512, input("in", in), out, n);

  std::vector<int> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = i % 512 == 0 ? 0 : expected[i - 1] + in[i - 1];
  expect_equal(out, expected);
  useful_bytes(8.0 * n);
}

void scans(int n) { scans(rng().ints(n, -1'000'000, 3'000'000)); }

TEST_CASE("8 elements") { scans(8); }
TEST_CASE("900 elements, a ragged second block") { scans(900); }
TEST_CASE("8,192 elements" * scored()) { scans(8192); }
TEST_CASE("64M elements" * benchmark()) { scans(1 << 26); }

#include "testkit/testkit.h"

using namespace grader::testkit;

void scans_values(const std::vector<int>& in) {
  const int n = static_cast<int>(in.size());
  const auto out = host_output<int>("out", n);
  call("inclusive_scan", host_input("in", in), out, n);

  std::vector<int> expected(n);
  std::partial_sum(in.begin(), in.end(), expected.begin());
  expect_equal(out, expected);
  useful_bytes(8.0 * n);
}

void scans(int n) { scans_values(rng().ints(n, -500, 1000)); }

TEST_CASE("200 elements") { scans(200); }
TEST_CASE("2,500 elements") { scans(2500); }
TEST_CASE("65,536 elements" * scored()) { scans(65536); }
TEST_CASE("300,000 elements" * benchmark()) { scans(300000); }

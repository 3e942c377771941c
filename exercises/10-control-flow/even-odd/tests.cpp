#include "testkit/testkit.h"

using namespace grader::testkit;

unsigned even_work(unsigned v) {
  for (int round = 0; round < 48; ++round) v = v * 3266489917u + (v >> 13);
  return v;
}

unsigned odd_work(unsigned v) {
  for (int round = 0; round < 48; ++round) v = (v ^ (v >> 7)) + 374761393u;
  return v;
}

void alternates(int n, int low = 1, int high = 1'000'000'000) {
  const auto in = convert<unsigned>(rng().ints(n, low, high));
  const auto out = output<unsigned>("out", n);
  launch("even_odd", ceil_div(n, 256), 128, input("in", in), out, n);

  std::vector<unsigned> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = i % 2 == 0 ? even_work(in[i]) : odd_work(in[i]);
  expect_equal(out, expected);
  useful_bytes(8.0 * n);
}

TEST_CASE("256 elements, one block") { alternates(256); }
TEST_CASE("301 elements, one left over") { alternates(301); }
TEST_CASE("4,096 elements" * scored()) { alternates(4096); }
TEST_CASE("8M elements" * benchmark()) { alternates(1 << 23); }

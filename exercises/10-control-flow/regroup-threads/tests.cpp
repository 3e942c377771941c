#include "testkit/testkit.h"

using namespace grader::testkit;

unsigned rare_work(unsigned v) {
  for (int round = 0; round < 48; ++round) v = v * 2246822519u + (v >> 11);
  return v;
}

unsigned usual_work(unsigned v) {
  for (int round = 0; round < 24; ++round) v = (v ^ (v >> 5)) + 40503u;
  return v;
}

void takes_both_paths(int n, int low = 1, int high = 1'000'000'000) {
  const auto in = convert<unsigned>(rng().ints(n, low, high));
  const auto out = output<unsigned>("out", n);
  launch("two_paths", ceil_div(n, 256), 256, input("in", in), out, n);

  std::vector<unsigned> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = i % 16 == 0 ? rare_work(in[i]) : usual_work(in[i]);
  expect_equal(out, expected);
  useful_bytes(8.0 * n);
}

TEST_CASE("256 elements, one block") { takes_both_paths(256); }
TEST_CASE("300 elements, a ragged last block") { takes_both_paths(300); }
TEST_CASE("1,024 elements" * scored()) { takes_both_paths(1024); }
TEST_CASE("16M elements" * benchmark()) { takes_both_paths(1 << 24); }

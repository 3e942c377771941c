#include "testkit/testkit.h"

using namespace grader::testkit;

void shifts(int rows, int cols, int shift) {
  const auto old = rng().ints(rows * cols, 1, 1'000'000);
  const auto data = in_out("data", old).columns(cols);
  launch("shift_rows", rows, 256, data, cols, shift);

  std::vector<int> expected(old.size());
  for (int i = 0; i < rows * cols; ++i) expected[i] = i % cols >= shift ? old[i - shift] : 0;
  expect_equal(data, expected);
  useful_bytes(4.0 * rows * (2 * cols - shift));
}

TEST_CASE("1 row of 200, by 2") { shifts(1, 200, 2); }
TEST_CASE("2 rows of 700, by 45") { shifts(2, 700, 45); }
TEST_CASE("4 rows of 4,096, by 5" * scored()) { shifts(4, 4096, 5); }
TEST_CASE("4,096 rows of 4,096, by 5" * benchmark()) { shifts(4096, 4096, 5); }

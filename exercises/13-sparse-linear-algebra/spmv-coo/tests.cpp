#include "../sparse_cases.h"
#include "testkit/testkit.h"

using namespace grader::testkit;

void accumulates(const SparseProblem& p, const std::vector<float>& before) {
  std::vector<int> row;
  for (int r = 0; r < p.rows; ++r) row.insert(row.end(), p.row_start[r + 1] - p.row_start[r], r);
  const auto y = in_out("y", before);
  launch("spmv_coo", ceil_div(p.entries(), 256), 256, input("row", row), input("column", p.column),
         input("value", p.value), input("x", p.x), y, p.entries());

  auto expected = p.product();
  for (int r = 0; r < p.rows; ++r) expected[r] += before[r];
  expect_sums(y, expected);
  useful_flops(2.0 * p.entries());
}

void accumulates(const std::vector<int>& lengths, int cols) {
  const SparseProblem p(lengths, cols);
  accumulates(p, rng().floats(p.rows));
}

TEST_CASE("7 entries") { accumulates({2, 0, 3, 2}, 4); }
TEST_CASE("30 rows of 0 to 50") { accumulates(rng().ints(30, 0, 50), 200); }
TEST_CASE("128 rows of 16 to 112" * scored()) { accumulates(Random(4).ints(128, 16, 112), 512); }
TEST_CASE("64K rows of 16 to 112" * benchmark()) {
  accumulates(rng().ints(1 << 16, 16, 112), 1 << 16);
}

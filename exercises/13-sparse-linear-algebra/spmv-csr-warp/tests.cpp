#include "../sparse_cases.h"
#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(const SparseProblem& p) {
  const auto y = output<float>("y", p.rows);
  launch("spmv_csr_warp", ceil_div(p.rows, 4), 128, input("row_start", p.row_start),
         input("column", p.column), input("value", p.value), input("x", p.x), y, p.rows);
  expect_sums(y, p.product());
  useful_flops(2.0 * p.entries());
}

void multiplies(const std::vector<int>& lengths, int cols) {
  multiplies(SparseProblem(lengths, cols));
}

TEST_CASE("rows of 70, 0, 32 and 5") { multiplies({70, 0, 32, 5}, 200); }
TEST_CASE("19 rows of 0 to 100") { multiplies(rng().ints(19, 0, 100), 300); }
TEST_CASE("128 rows of 64 to 192" * scored()) { multiplies(Random(2).ints(128, 64, 192), 1024); }
TEST_CASE("32K rows of 64 to 192" * benchmark()) {
  multiplies(rng().ints(1 << 15, 64, 192), 1 << 15);
}

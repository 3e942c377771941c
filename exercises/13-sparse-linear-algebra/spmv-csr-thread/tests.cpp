#include "../sparse_cases.h"
#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(const SparseProblem& p) {
  const auto y = output<float>("y", p.rows);
  launch("spmv_csr", ceil_div(p.rows, 128), 128, input("row_start", p.row_start),
         input("column", p.column), input("value", p.value), input("x", p.x), y, p.rows);
  expect_sums(y, p.product());
  useful_flops(2.0 * p.entries());
}

void multiplies(const std::vector<int>& lengths, int cols) {
  multiplies(SparseProblem(lengths, cols));
}

TEST_CASE("4 rows, one of them empty") { multiplies({2, 0, 3, 2}, 4); }
TEST_CASE("200 x 90, rows of 0 to 9") { multiplies(rng().ints(200, 0, 9), 90); }
TEST_CASE("512 x 512, rows of 0 to 32" * scored()) { multiplies(Random(1).ints(512, 0, 32), 512); }
TEST_CASE("256K rows of 0 to 32" * benchmark()) { multiplies(rng().ints(1 << 18, 0, 32), 1 << 18); }

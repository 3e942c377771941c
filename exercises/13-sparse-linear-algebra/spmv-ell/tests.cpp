#include "../sparse_cases.h"
#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(const SparseProblem& p, int products = 1) {
  int width = 0;
  for (int row = 0; row < p.rows; ++row)
    width = std::max(width, p.row_start[row + 1] - p.row_start[row]);
  const auto ell_column = scratch<int>("ell_column", p.rows * width);
  const auto ell_value = scratch<float>("ell_value", p.rows * width);
  const auto y = output<float>("y", p.rows);
  const int blocks = ceil_div(p.rows, 128);
  launch("csr_to_ell", blocks, 128, input("row_start", p.row_start), input("column", p.column),
         input("value", p.value), ell_column, ell_value, p.rows, width);
  const auto x = input("x", p.x);
  for (int product = 0; product < products; ++product)
    launch("spmv_ell", blocks, 128, ell_column, ell_value, x, y, p.rows, width);
  expect_sums(y, p.product());
  useful_flops(2.0 * p.entries() * products);
}

void multiplies(const std::vector<int>& lengths, int cols, int products = 1) {
  multiplies(SparseProblem(lengths, cols), products);
}

TEST_CASE("4 rows, one of them empty") { multiplies({2, 0, 3, 2}, 4); }
TEST_CASE("200 x 90, rows of 0 to 7") { multiplies(rng().ints(200, 0, 7), 90); }
TEST_CASE("1024 x 1024, rows of 8 to 12" * scored()) {
  multiplies(Random(3).ints(1024, 8, 12), 1024);
}
// As in a solver, the products outweigh the conversion.
TEST_CASE("1M rows of 8 to 12, 50 products" * benchmark()) {
  multiplies(rng().ints(1 << 20, 8, 12), 1 << 20, 50);
}

#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(int rows, int cols, int shortest, int longest) {
  Random shape(3);
  std::vector<int> row_start = {0};
  for (int row = 0; row < rows; ++row)
    row_start.push_back(row_start.back() + shape.integer(shortest, longest));
  auto column = shape.ints(row_start.back(), 0, cols - 1);
  column.back() = cols - 1;
  const auto value = rng().floats(column.size()), x = rng().floats(cols);
  const auto y = host_output<float>("y", rows);
  call("spmv", host_input("row_start", row_start), host_input("column", column),
       host_input("value", value), host_input("x", x), y, rows, cols);

  std::vector<Sum> expected(rows);
  for (int row = 0; row < rows; ++row) {
    for (int j = row_start[row]; j < row_start[row + 1]; ++j)
      expected[row] += 1.0 * value[j] * x[column[j]];
  }
  expect_sums(y, expected);
  useful_flops(2.0 * column.size());
}

TEST_CASE("30 x 200, uneven rows") { multiplies(30, 200, 1, 70); }
TEST_CASE("64 x 8,192" * scored()) { multiplies(64, 8192, 512, 512); }
TEST_CASE("8,192 x 16,384" * benchmark()) { multiplies(8192, 16384, 512, 512); }

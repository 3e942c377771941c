#include "testkit/testkit.h"

using namespace grader::testkit;

void sums_columns(int rows, int cols, double scale = 1) {
  const auto matrix = rng().floats(rows * cols, -scale, scale);
  const auto sums = output<float>("sums", cols);
  launch("column_sums", ceil_div(cols, 32), {32, 8}, input("matrix", matrix), sums, rows, cols);

  std::vector<Sum> expected(cols);
  for (size_t i = 0; i < matrix.size(); ++i) expected[i % cols] += matrix[i];
  expect_sums(sums, expected);
  useful_bytes(4.0 * cols * (rows + 1));
}

TEST_CASE("3 x 3") { sums_columns(3, 3); }
TEST_CASE("45 x 70") { sums_columns(45, 70); }
TEST_CASE("512 x 64" * scored()) { sums_columns(512, 64); }
TEST_CASE("1024 x 32768" * benchmark()) { sums_columns(1024, 32768); }

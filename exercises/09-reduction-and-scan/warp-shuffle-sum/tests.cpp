#include "testkit/testkit.h"

using namespace grader::testkit;

void sums_rows(int rows, int cols, double scale = 1) {
  const auto in = rng().floats(rows * cols, -scale, 2 * scale);
  const auto out = output<float>("out", rows);
  launch("row_sums", ceil_div(rows, 8), 256, input("in", in), out, rows, cols);

  std::vector<Sum> expected(rows);
  for (int i = 0; i < rows * cols; ++i) expected[i / cols] += in[i];
  expect_sums(out, expected);
  useful_bytes(4.0 * rows * (cols + 1));
}

TEST_CASE("8 rows of 32") { sums_rows(8, 32); }
TEST_CASE("13 rows of 70") { sums_rows(13, 70); }
TEST_CASE("64 rows of 256" * scored()) { sums_rows(64, 256); }
TEST_CASE("32,768 rows of 2,048" * benchmark()) { sums_rows(32768, 2048); }

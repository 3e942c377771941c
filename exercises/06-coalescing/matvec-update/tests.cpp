#include "testkit/testkit.h"

using namespace grader::testkit;

void updates(int rows, int cols, double scale = 1) {
  const auto before = rng().floats(rows, -scale * scale, scale * scale);
  const auto c = rng().floats(rows * cols, -scale, scale), b = rng().floats(cols, -scale, scale);
  const auto a = in_out("a", before);
  launch("matvec_update", ceil_div(cols, 64), 512, a, input("c", c), input("b", b), rows, cols);

  std::vector<Sum> expected(rows);
  for (int i = 0; i < rows; ++i) {
    expected[i] += before[i];
    for (int j = 0; j < cols; ++j) expected[i] -= double{c[i * cols + j]} * b[j];
  }
  expect_sums(a, expected);
  useful_flops(2.0 * rows * cols);
  useful_bytes(4.0 * rows * cols);
}

TEST_CASE("64 x 64, one block") { updates(64, 64); }
TEST_CASE("70 x 150") { updates(70, 150); }
TEST_CASE("512 x 512" * scored()) { updates(512, 512); }
TEST_CASE("512 x 32768" * benchmark()) { updates(512, 32768); }

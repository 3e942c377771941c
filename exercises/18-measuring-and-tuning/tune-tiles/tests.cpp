#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(int m, int n, int k, double scale = 1) {
  const auto shape = symbol<int>("launch_shape", 3).read();
  REQUIRE_MESSAGE(*std::min_element(shape.begin(), shape.end()) > 0,
                  "launch_shape must hold three positive numbers");
  const auto a = rng().floats(m * k, -scale, scale), b = rng().floats(k * n, -scale, scale);
  const auto c = output<float>("c", m * n).columns(n);
  launch("gemm", {ceil_div(n, shape[1]), ceil_div(m, shape[0])}, shape[2], input("a", a),
         input("b", b), c, m, n, k);
  expect_matrix_product(c, a, b, m, n, k);
}

TEST_CASE("19 x 37 x 41") { multiplies(19, 37, 41); }
TEST_CASE("32 x 256 x 64" * scored()) { multiplies(32, 256, 64); }
TEST_CASE("32 x 65536 x 512" * benchmark()) { multiplies(32, 65536, 512); }

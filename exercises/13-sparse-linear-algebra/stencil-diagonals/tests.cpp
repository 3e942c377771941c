#include "testkit/testkit.h"

using namespace grader::testkit;

void multiplies(const std::vector<int>& offsets, const Buffer<float>& value, int n) {
  const int diagonals = static_cast<int>(offsets.size());
  const auto entries = value.read(), x = rng().floats(n);
  const auto y = output<float>("y", n);
  launch("spmv_diagonals", ceil_div(n, 256), 256, input("offsets", offsets), value, input("x", x),
         y, n, diagonals);

  std::vector<Sum> expected(n);
  for (int slot = 0; slot < diagonals * n; ++slot) {
    const int i = slot % n, col = i + offsets[slot / n];
    if (col >= 0 && col < n) expected[i] += double{entries[slot]} * x[col];
  }
  expect_sums(y, expected);
  useful_bytes(4.0 * n * (diagonals + 2));
}

void multiplies_any(const std::vector<int>& offsets, int n) {
  auto entries = rng().floats(offsets.size() * n);
  for (int slot = 0; slot < static_cast<int>(entries.size()); ++slot) {
    const int col = slot % n + offsets[slot / n];
    if (col < 0 || col >= n) entries[slot] = std::numeric_limits<float>::quiet_NaN();
  }
  multiplies(offsets, input("value", entries), n);
}

void diffuses(int width, int height, double scale = 1) {
  const int n = width * height;
  const auto conductivity = rng().floats(n, 0.1 * scale, 10 * scale);
  const auto value = output<float>("value", 5 * n).columns(n);
  launch("build_diffusion", ceil_div(n, 256), 256, input("conductivity", conductivity), value,
         width, height);

  const std::vector<int> offsets{-width, -1, 0, 1, width};
  std::vector<double> expected(value.size());
  for (int i = 0; i < n; ++i) {
    const std::array<bool, 5> exists{i >= width, i % width > 0, false, (i + 1) % width > 0,
                                     i + width < n};
    for (int d = 0; d < 5; ++d) {
      if (!exists[d]) continue;
      const double g = (double{conductivity[i]} + conductivity[i + offsets[d]]) / 2;
      expected[d * n + i] = -g;
      expected[2 * n + i] += g;
    }
  }
  expect_near(value, expected, {.relative = 2e-6});
  useful_bytes(24.0 * n);
  multiplies(offsets, value, n);
}

TEST_CASE("a plate of 2 x 2") { diffuses(2, 2); }
TEST_CASE("a plate of 23 x 14") { diffuses(23, 14); }
TEST_CASE("three other diagonals") { multiplies_any({-7, 2, 40}, 300); }
TEST_CASE("a plate of 64 x 64" * scored()) { diffuses(64, 64); }
TEST_CASE("a plate of 2048 x 2048" * benchmark()) { diffuses(2048, 2048); }

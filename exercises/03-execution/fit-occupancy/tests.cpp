#include "testkit/testkit.h"

using namespace grader::testkit;

// Checks the total of one point in `every`.
void totals_distances(int n, int m, int reach = 9999, int every = 1) {
  const auto points = rng().ints(2 * n, -reach, reach), sites = rng().ints(2 * m, -reach, reach);
  const auto totals = output<int>("totals", n);
  launch("total_distance", ceil_div(n, 128), 128, input("points", points), input("sites", sites),
         totals, n, m);

  auto expected = totals.read();
  for (int i = 0; i < n; i += every) {
    expected[i] = 0;
    for (int j = 0; j < 2 * m; ++j) expected[i] += std::abs(points[2 * i + j % 2] - sites[j]);
  }
  expect_equal(totals, expected);
  useful_flops(6.0 * n * m);
}

TEST_CASE("150 points, 70 sites") { totals_distances(150, 70); }
TEST_CASE("40 points, 2,500 sites") { totals_distances(40, 2500); }
TEST_CASE("256 points, 4,096 sites" * scored()) { totals_distances(256, 4096); }
TEST_CASE("1M points, 4,096 sites" * benchmark()) { totals_distances(1 << 20, 4096, 9999, 251); }

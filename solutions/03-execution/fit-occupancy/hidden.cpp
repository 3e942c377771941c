TEST_CASE("1 point, 1 site") { totals_distances(1, 1); }
TEST_CASE("129 points, 513 sites" * large()) { totals_distances(129, 513); }
TEST_CASE("3 points, 4,095 sites" * large()) { totals_distances(3, 4095); }
TEST_CASE("coordinates too large for 16 bits") { totals_distances(33, 5, 100'000'000); }

TEST_CASE("numbers of sites on either side of a tile" * large()) {
  for (const int edge : {4, 128, 256, 1024}) {
    for (int m = edge - 1; m <= edge + 2; ++m) totals_distances(33, m);
  }
}

TEST_CASE("five blocks, nearly full" * large()) { totals_distances(639, 7); }

TEST_CASE("66,001 points" * large()) { totals_distances(66001, 2); }

TEST_CASE("points and sites at the origin" * large()) {
  totals_distances(33, 130, 1);
  totals_distances(2, 3, 0);
}

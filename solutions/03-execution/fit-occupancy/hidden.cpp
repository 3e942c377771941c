TEST_CASE("1 point, 1 site") { totals_distances(1, 1); }
TEST_CASE("129 points, 513 sites" * large()) { totals_distances(129, 513); }
TEST_CASE("3 points, 4,095 sites" * large()) { totals_distances(3, 4095); }
TEST_CASE("coordinates too large for 16 bits") { totals_distances(33, 5, 100'000'000); }

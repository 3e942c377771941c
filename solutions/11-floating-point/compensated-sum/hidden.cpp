TEST_CASE("1 row of 1") { totals(rng().floats(1), 1); }
TEST_CASE("1 row of 129") { totals(rng().floats(129), 129); }
TEST_CASE("101 negative rows of 1") { totals(rng().floats(101, -9, -1), 1); }
TEST_CASE("tiny entries") { totals(rng().floats(9 * 64, -1e-25, 1e-25), 64); }
TEST_CASE("huge entries") { totals(rng().floats(9 * 65, -1e25, 1e25), 65); }

TEST_CASE("every remainder of each size" * large()) {
  for (int rows = 2; rows <= 9; ++rows) {
    for (int cols = 63; cols <= 66; ++cols) totals(rng().floats(rows * cols), cols);
  }
}

TEST_CASE("1,031 rows" * large()) { totals(rng().floats(1031 * 9), 9); }

TEST_CASE("66,001 columns" * large()) { totals(rng().floats(66001), 66001); }

// The tolerance grows with the length, so the last entry has to stand out.
TEST_CASE("66,001 rows" * large()) {
  auto in = rng().floats(66001);
  in.back() = -1e5f;
  totals(in, 1);
}

TEST_CASE("zeros, and totals of zero" * large()) {
  totals(convert<float>(rng().ints(5 * 70, -1, 1)), 70);
}

TEST_CASE("1 pair") { crosses_any(1); }
TEST_CASE("129 long pairs") { crosses_any(129, 1e12); }
TEST_CASE("383 short pairs") { crosses_any(383, 1e-6); }
TEST_CASE("vectors with themselves") {
  const auto u = rng().floats(3 * 50);
  crosses(u, u);
}

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {32, 128}) {
    for (int n = edge - 2; n <= edge + 2; ++n) crosses_any(n);
  }
}

TEST_CASE("66,001 pairs" * large()) { crosses_any(66001); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-30, 0x1p60}) crosses_any(100, scale);
}

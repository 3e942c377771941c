TEST_CASE("1 element") { compacts({7}); }
TEST_CASE("none kept") { compacts(rng().ints(300, -3, 0)); }
TEST_CASE("all 2,049 kept") { compacts(rng().ints(2049, 1, 1'000'000)); }
TEST_CASE("few kept, so that some warps keep none") { compacts(rng().ints(1025, -400, 10)); }
TEST_CASE("12,287 elements" * large()) { compacts(rng().ints(12287, -100, 900)); }

TEST_CASE("sizes on either side of a block or a segment" * large()) {
  for (const int edge : {256, 2048}) {
    for (int n = edge - 2; n <= edge + 2; ++n) compacts(rng().ints(n, -5, 9));
  }
}

TEST_CASE("66,001 elements" * large()) { compacts(rng().ints(66001, -50, 50)); }

TEST_CASE("the extremes of int" * large()) {
  const int least = std::numeric_limits<int>::min(), most = std::numeric_limits<int>::max();
  compacts({least, most, -1, 1, 0, least + 1, 1 << 16, most - 1, least});
  compacts(rng().ints(2100, least, most));
}

TEST_CASE("long runs that are all kept or all dropped" * large()) {
  for (const int run : {32, 256, 768}) {
    std::vector<int> values(4096);
    for (int i = 0; i < 4096; ++i) values[i] = i / run % 2 == 0 ? i + 1 : 0;
    compacts(values);
  }
}

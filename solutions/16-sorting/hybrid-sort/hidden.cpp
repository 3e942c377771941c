TEST_CASE("one key") {
  sorts({7});
  measure("launches", 1);  // Meets the cap, since one key needs no kernel.
}
TEST_CASE("the extreme values") { sorts({2147483647, 0, -2147483647 - 1, 2147483647, -1}); }
TEST_CASE("a run with no partner" * large()) { sorts(rng().ints(20481, -2000000000, 2000000000)); }
TEST_CASE("three values" * large()) { sorts(rng().ints(5000, 0, 2)); }
TEST_CASE("the extreme values, in several tiles" * large()) {
  auto keys = rng().ints(2100, -1, 1);
  for (int& key : keys) key = key < 0 ? -2147483647 - 1 : key * 2147483647;
  sorts(keys);
}
TEST_CASE("the longest list" * large()) { sorts(rng().ints(50000, -1000000, 1000000)); }

TEST_CASE("one key short of two large tiles" * large()) { sorts(rng().ints(2047, -1000, 1000)); }

TEST_CASE("large keys that differ only in their low bits" * large()) {
  sorts(rng().ints(1026, 2147483000, 2147483647));
}

TEST_CASE("sorted runs whose lengths are powers of two" * large()) {
  std::vector<int> keys;
  for (int run = 32; run <= 1024; run *= 2) {
    for (int i = 0; i < std::max(2 * run, 1024); ++i) keys.push_back(i % run);
  }
  sorts(keys);
}

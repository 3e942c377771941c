TEST_CASE("the extremes of int") { sorts({kMost, 0, kLeast, kMost, -1, kMost - 1, kLeast}); }
TEST_CASE("one key" * large()) { sorts({5}); }
TEST_CASE("three distinct keys" * large()) { sorts(rng().ints(1025, 0, 2)); }
TEST_CASE("keys of every size" * large()) { sorts(rng().ints(2047, kLeast, kMost)); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {32, 256, 512}) {
    for (int n = edge - 1; n <= edge + 1; ++n) sorts(rng().ints(n, -1000, 1000));
  }
}

TEST_CASE("keys that differ only in their low bits" * large()) {
  sorts(rng().ints(600, kMost - 300, kMost));
  sorts(rng().ints(600, kLeast, kLeast + 300));
}

TEST_CASE("66,001 keys" * large()) { sorts(rng().ints(66001, kLeast, kMost)); }

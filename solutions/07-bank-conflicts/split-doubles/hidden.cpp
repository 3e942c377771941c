TEST_CASE("1 output") { filters(1); }
TEST_CASE("254 outputs") { filters(254); }
TEST_CASE("256 outputs") { filters(256); }
TEST_CASE("257 outputs") { filters(257); }

TEST_CASE("the input ends at each place in a block's halo" * large()) {
  for (const int edge : {512}) {
    for (int n = edge - 4; n <= edge + 4; ++n) filters(n);
  }
}

TEST_CASE("66,001 outputs" * large()) { filters(66001); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-400, 0x1p400}) filters(300, scale);
}

TEST_CASE("all zeros" * large()) { filters(300, 0); }

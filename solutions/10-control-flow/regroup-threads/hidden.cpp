TEST_CASE("1 element") { takes_both_paths(1); }
TEST_CASE("17 elements, ending on a rare one") { takes_both_paths(17); }
TEST_CASE("752 elements, ending just before a rare one") { takes_both_paths(752); }
TEST_CASE("5,119 elements" * large()) { takes_both_paths(5119); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {32, 64, 256}) {
    for (int n = edge - 2; n <= edge + 2; ++n) takes_both_paths(n);
  }
}

TEST_CASE("66,001 elements" * large()) { takes_both_paths(66001); }

TEST_CASE("zero, all ones and values with the top bit set" * large()) {
  takes_both_paths(300, -1, 1);
  takes_both_paths(300, std::numeric_limits<int>::min(), -1);
}

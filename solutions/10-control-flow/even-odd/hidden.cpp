TEST_CASE("1 element") { alternates(1); }
TEST_CASE("2 elements") { alternates(2); }
TEST_CASE("513 elements, one in the last block") { alternates(513); }
TEST_CASE("3,070 elements" * large()) { alternates(3070); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {32, 64, 256}) {
    for (int n = edge - 2; n <= edge + 2; ++n) alternates(n);
  }
}

TEST_CASE("66,001 elements" * large()) { alternates(66001); }

TEST_CASE("zero, all ones and values with the top bit set" * large()) {
  alternates(300, -1, 1);
  alternates(300, std::numeric_limits<int>::min(), -1);
}

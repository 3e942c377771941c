TEST_CASE("1 element") { sums(1); }
TEST_CASE("33 elements, just over a warp") { sums(33); }
TEST_CASE("255 negative elements") { sums(255, -8'000'000, -1); }
TEST_CASE("513 positive elements") { sums(513, 1, 8'000'000); }
TEST_CASE("1,153 elements, just over half a last block") { sums(1153); }
TEST_CASE("20,011 elements" * large()) { sums(20011); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {32, 128, 256}) {
    for (int n = edge - 2; n <= edge + 2; ++n) sums(n);
  }
}

TEST_CASE("66,001 elements" * large()) { sums(66001); }

TEST_CASE("the extremes of int" * large()) {
  for (const int value : {std::numeric_limits<int>::min(), -1, std::numeric_limits<int>::max()})
    sums(1, value, value);
}

TEST_CASE("zeros, and sums that cancel" * large()) {
  sums(4096, -1, 1);
  sums(300, 0, 0);
}

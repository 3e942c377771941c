TEST_CASE("1 element") { scans(1); }
TEST_CASE("33 elements, just over a warp") { scans(33); }
TEST_CASE("511 elements") { scans(511); }
TEST_CASE("1,025 elements") { scans(1025); }
TEST_CASE("10,007 elements" * large()) { scans(10007); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {32, 256, 512}) {
    for (int n = edge - 2; n <= edge + 2; ++n) scans(n);
  }
}

TEST_CASE("66,001 elements" * large()) { scans(66001); }

TEST_CASE("sums that cancel, and runs of zeros" * large()) {
  std::vector<int> values(1536);
  for (int i = 0; i < 1536; ++i) values[i] = i / 96 % 3 == 1 ? 0 : i % 2 == 0 ? 5 : -5;
  scans(values);
}

TEST_CASE("negative sums, and sums of either sign" * large()) {
  scans(rng().ints(1100, -4'000'000, -1));
  scans(rng().ints(4096, -9, 9));
}

TEST_CASE("1 particle") { splits(1); }
TEST_CASE("43 particles") { splits(43); }
TEST_CASE("257 particles") { splits(257); }
TEST_CASE("511 particles") { splits(511); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {32, 256, 512}) {
    for (int n = edge - 2; n <= edge + 2; ++n) splits(n);
  }
}

TEST_CASE("66,001 particles" * large()) { splits(66001); }

TEST_CASE("zeros" * large()) {
  const std::vector<float> records{0, 1, 0, 2, 0, 3, 0, 0, 4, 0, 5, 0};
  const auto arrays = output<float>("arrays", 12).columns(2);
  launch("split_records", 1, 256, input("records", records), arrays, 2);
  expect_equal(arrays, {0, 0, 1, 0, 0, 4, 2, 0, 0, 5, 3, 0});
}

TEST_CASE("1 element") { differences(1); }
TEST_CASE("255 elements") { differences(255); }
TEST_CASE("257 elements") { differences(257); }
TEST_CASE("512 elements") { differences(512); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {16, 32, 256, 512}) {
    for (int n = edge - 2; n <= edge + 2; ++n) differences(n);
  }
}

TEST_CASE("66,001 elements" * large()) { differences(66001); }

TEST_CASE("zeros" * large()) {
  const auto out = output<float>("out", 6);
  launch("difference", 1, 256, input("in", std::vector<float>{0, 2, 0, 2, -1, 0}), out, 6);
  expect_equal(out, {2, 0, 0, -1, -2, 1});
}

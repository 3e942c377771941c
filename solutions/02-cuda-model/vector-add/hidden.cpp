TEST_CASE("1 element") { adds(1); }
TEST_CASE("31 elements") { adds(31); }
TEST_CASE("257 elements") { adds(257); }
TEST_CASE("766 elements") { adds(766); }
TEST_CASE("70,001 elements" * large()) { adds(70001); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {5, 256, 1024}) {
    for (int n = edge - 4; n <= edge + 4; ++n) adds(n);
  }
}

TEST_CASE("zeros" * large()) {
  const std::vector<float> a{0, 0, 2, -3}, b{0, 1, 0, 3};
  const auto c = output<float>("c", 4);
  launch("vector_add", 1, 256, input("a", a), input("b", b), c, 4);
  expect_equal(c, {0, 1, 2, 0});
}

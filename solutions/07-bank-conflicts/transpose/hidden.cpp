TEST_CASE("1 x 1") { transposes(1, 1); }
TEST_CASE("1 x 67, one row") { transposes(1, 67); }
TEST_CASE("67 x 1, one column") { transposes(67, 1); }
TEST_CASE("97 x 33, taller than wide") { transposes(97, 33); }
TEST_CASE("161 x 255" * large()) { transposes(161, 255); }

TEST_CASE("every remainder of each size" * large()) {
  for (int rows = 31; rows <= 34; ++rows) {
    for (int cols = 31; cols <= 34; ++cols) transposes(rows, cols);
  }
}

TEST_CASE("the widest and the tallest" * large()) {
  transposes(1, 8192);
  transposes(8192, 1);
}

TEST_CASE("more than 65,536 elements" * large()) { transposes(230, 300); }

TEST_CASE("zeros" * large()) {
  const auto out = output<float>("out", 6).columns(2);
  launch("transpose", 1, {32, 8}, input("in", std::vector<float>{0, 1, 0, -1, 0, 2}), out, 2, 3);
  expect_equal(out, {0, -1, 1, 0, 0, 2});
}

TEST_CASE("1 x 1") { transposes(1, 1); }
TEST_CASE("131 x 1") { transposes(131, 1); }
TEST_CASE("1 x 65") { transposes(1, 65); }
TEST_CASE("129 x 191" * large()) { transposes(129, 191); }

TEST_CASE("every remainder of each size" * large()) {
  for (int rows = 63; rows <= 66; ++rows) {
    for (int cols = 63; cols <= 66; ++cols) transposes(rows, cols);
  }
}

TEST_CASE("the widest and the tallest" * large()) {
  transposes(1, 8192);
  transposes(8192, 1);
}

TEST_CASE("more than 65,536 pixels" * large()) { transposes(230, 300); }

TEST_CASE("the least and the greatest pixel" * large()) {
  const std::vector<uint16_t> in{0, 1, 65535, 65535, 0, 2};
  const auto out = output<uint16_t>("out", 6).columns(2);
  launch("transpose16", 1, {32, 8}, input("in", in), out, 2, 3);
  expect_equal(out, {0, 65535, 1, 0, 65535, 2});
}

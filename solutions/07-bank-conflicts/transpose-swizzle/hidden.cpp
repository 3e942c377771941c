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

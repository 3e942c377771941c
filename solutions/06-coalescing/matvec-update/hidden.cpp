TEST_CASE("1 x 1") { updates(1, 1); }
TEST_CASE("3 x 65") { updates(3, 65); }
TEST_CASE("512 x 19") { updates(512, 19); }
TEST_CASE("509 x 127" * large()) { updates(509, 127); }

TEST_CASE("every remainder of each size" * large()) {
  for (int rows = 31; rows <= 34; ++rows) {
    for (int cols = 63; cols <= 66; ++cols) updates(rows, cols);
  }
}

TEST_CASE("5 x 1,091" * large()) { updates(5, 1091); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) updates(9, 70, scale);
}

TEST_CASE("all zeros" * large()) { updates(9, 70, 0); }

TEST_CASE("1 row of 1") { sums_rows(1, 1); }
TEST_CASE("19 rows of 5, fewer columns than lanes") { sums_rows(19, 5); }
TEST_CASE("9 rows of 33") { sums_rows(9, 33); }
TEST_CASE("3 rows of 415") { sums_rows(3, 415); }
TEST_CASE("131 rows of 127" * large()) { sums_rows(131, 127); }
TEST_CASE("2 rows of 2,100" * large()) { sums_rows(2, 2100); }

TEST_CASE("every remainder of each size" * large()) {
  for (int rows = 7; rows <= 10; ++rows) {
    for (const int cols : {31, 32, 127, 128, 129, 130, 132}) sums_rows(rows, cols);
  }
}

TEST_CASE("4,099 rows" * large()) { sums_rows(4099, 2); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) sums_rows(9, 70, scale);
}

TEST_CASE("more than 65,536 elements, and the longest row" * large()) {
  sums_rows(8200, 9);
  sums_rows(1, 32768);
}

TEST_CASE("negative sums, and zeros" * large()) {
  for (const double scale : {-1.0, 0.0}) sums_rows(9, 70, scale);
}

TEST_CASE("1 x 1") { sums_columns(1, 1); }
TEST_CASE("1 x 97") { sums_columns(1, 97); }
TEST_CASE("203 x 1") { sums_columns(203, 1); }
TEST_CASE("9 x 33") { sums_columns(9, 33); }
TEST_CASE("2051 x 3" * large()) { sums_columns(2051, 3); }

TEST_CASE("every remainder of each size" * large()) {
  for (const int rows : {7, 8, 31, 32, 33, 34}) {
    for (int cols = 63; cols <= 66; ++cols) sums_columns(rows, cols);
  }
}

TEST_CASE("1 x 66,001" * large()) { sums_columns(1, 66001); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) sums_columns(19, 35, scale);
}

TEST_CASE("heights near the end of an unrolled loop" * large()) {
  for (const int edge : {64, 128, 256}) {
    for (const int off : {-16, -8, -1, 0, 1}) sums_columns(edge + off, 33);
  }
}

// Whole numbers add exactly in any order, so one lost element shows however long the column.
TEST_CASE("70,001 x 1" * large()) {
  const auto matrix = convert<float>(rng().ints(70001, -9, 5));
  const auto sums = output<float>("sums", 1);
  launch("column_sums", 1, {32, 8}, input("matrix", matrix), sums, 70001, 1);
  expect_equal(sums, {std::accumulate(matrix.begin(), matrix.end(), 0.0f)});
}

TEST_CASE("all zeros" * large()) { sums_columns(19, 35, 0); }

TEST_CASE("2 rows of 1") { normalises(rng().floats(2), 1); }
TEST_CASE("2 rows of 257, all far below zero") {
  normalises(rng().floats(2 * 257, -1000, -997), 257);
}
TEST_CASE("1 row of 2,048") { normalises(rng().floats(2048, 500, 502), 2048); }
TEST_CASE("5 rows of 2,047" * large()) { normalises(rng().floats(5 * 2047, -30, 30), 2047); }

// Anything less than the true maximum overflows.
TEST_CASE("one score far above the rest, at a different place in each row" * large()) {
  const int rows = 40, cols = 777;
  auto in = rng().floats(rows * cols);
  for (int row = 0; row < rows; ++row) in[row * cols + (cols - 1 + row * 97) % cols] = 200;
  normalises(in, cols);
}

// The 64 rows put it in each run of 32 columns, and end with the last column.
TEST_CASE("one score far above the rest, in each part of the longest row" * large()) {
  const int rows = 64, cols = 2048;
  auto in = rng().floats(rows * cols, -1000, -990);
  for (int row = 0; row < rows; ++row) in[row * cols + 32 * row + row % 32] = 1000;
  normalises(in, cols);
}

TEST_CASE("one score far above the rest, at the end of a ragged row" * large()) {
  for (const int cols : {2, 33, 255, 257, 1025, 1793, 2047}) {
    auto in = rng().floats(cols);
    in.back() = 200;
    normalises(in, cols);
  }
}

TEST_CASE("rows on either side of a warp or a block" * large()) {
  for (const int edge : {32, 256, 1024}) {
    for (int n = edge - 2; n <= edge + 2; ++n) normalises(rng().floats(3 * n, -9, 9), n);
  }
}

TEST_CASE("all scores are equal" * large()) { normalises(std::vector<float>(2048, -1000), 2048); }

TEST_CASE("rows whose largest score is anywhere from -120 to 120" * large()) {
  std::vector<float> in;
  for (int top = -120; top <= 120; top += 15) {
    for (const int below : {55, 0, 20}) in.push_back(static_cast<float>(top - below));
  }
  normalises(in, 3);
}

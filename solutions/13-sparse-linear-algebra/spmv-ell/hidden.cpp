TEST_CASE("1 x 1") { multiplies({1}, 1); }
TEST_CASE("no padding") { multiplies(std::vector<int>(129, 3), 500); }
TEST_CASE("almost all padding") { multiplies({0, 1, 70, 0, 2, 0}, 70); }

TEST_CASE("huge, ordinary and tiny rows side by side" * large()) {
  SparseProblem p(rng().ints(40, 1, 9), 100);
  for (int row = 0; row < p.rows; ++row) {
    for (int j = p.row_start[row]; j < p.row_start[row + 1]; ++j)
      p.value[j] = std::ldexp(p.value[j], 60 - row % 3 * 60);
  }
  multiplies(p);
}

TEST_CASE("columns far from the diagonal" * large()) { multiplies({3, 1, 2, 5}, 100000); }

TEST_CASE("a row of 1,031" * large()) { multiplies({2, 1031, 0}, 1500); }

TEST_CASE("66,001 rows, most of them empty" * large()) {
  std::vector<int> lengths(66001);
  for (int row = 0; row < 66001; row += 200) lengths[row] = 1;
  multiplies(lengths, 50);
}

TEST_CASE("every remainder of the rows and of their length" * large()) {
  for (int rows = 127; rows <= 130; ++rows) {
    for (int length = 2; length <= 5; ++length) multiplies(rng().ints(rows, 1, length), 60);
  }
}

// The tolerance grows with the length, so the row's last entry has to stand out.
TEST_CASE("a row of 66,001, and one after it" * large()) {
  SparseProblem p({66001, 3}, 66001);
  p.value[66000] = 1e5f;
  p.x[66000] = 1;
  multiplies(p);
}

TEST_CASE("entries that are zero, and sums that cancel" * large()) {
  SparseProblem p(rng().ints(100, 1, 40), 100);
  p.value = convert<float>(rng().ints(p.value.size(), -1, 1));
  p.x = convert<float>(rng().ints(p.x.size(), -1, 1));
  multiplies(p);
}

TEST_CASE("1 x 1") { multiplies({1}, 1); }
TEST_CASE("lengths around a warp") { multiplies({0, 31, 33, 63, 64, 65, 16, 17, 0}, 65); }
TEST_CASE("one very long row") { multiplies({2, 700, 1, 0, 3}, 900); }

TEST_CASE("huge, ordinary and tiny rows side by side" * large()) {
  SparseProblem p(rng().ints(40, 1, 40), 100);
  for (int row = 0; row < p.rows; ++row) {
    for (int j = p.row_start[row]; j < p.row_start[row + 1]; ++j)
      p.value[j] = std::ldexp(p.value[j], 60 - row % 3 * 60);
  }
  multiplies(p);
}

TEST_CASE("columns far from the diagonal" * large()) { multiplies({3, 1, 2, 5}, 100000); }

TEST_CASE("a row of 1,031" * large()) { multiplies({2, 1031, 0}, 1500); }

TEST_CASE("every length up to 130" * large()) { multiplies(rng().permutation(131), 300); }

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

TEST_CASE("over 2,048 blocks of rows, most of them empty" * large()) {
  std::vector<int> lengths(8201);
  for (int row = 0; row < 8201; row += 200) lengths[row] = 1;
  multiplies(lengths, 50);
}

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

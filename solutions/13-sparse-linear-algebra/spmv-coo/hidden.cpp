TEST_CASE("1 entry") { accumulates({0, 1, 0}, 1); }
TEST_CASE("a row for every entry") { accumulates(std::vector<int>(257, 1), 50); }
TEST_CASE("one row across three blocks") { accumulates({3, 600, 2}, 900); }
TEST_CASE("runs that end with their warps") { accumulates({32, 31, 1, 1, 31, 64, 96}, 100); }
TEST_CASE("a row of thousands" * large()) { accumulates({1, 3000, 0, 2}, 4000); }

TEST_CASE("hundreds of empty rows between entries") {
  std::vector<int> lengths(2500);
  for (int row = 0; row < 2500; row += 357) lengths[row] = 5;
  accumulates(lengths, 100);
}

TEST_CASE("huge, ordinary and tiny rows side by side" * large()) {
  SparseProblem p(rng().ints(40, 1, 9), 100);
  for (int row = 0; row < p.rows; ++row) {
    for (int j = p.row_start[row]; j < p.row_start[row + 1]; ++j)
      p.value[j] = std::ldexp(p.value[j], 60 - row % 3 * 60);
  }
  accumulates(p, std::vector<float>(p.rows));
}

TEST_CASE("columns far from the diagonal" * large()) { accumulates({3, 1, 2, 5}, 100000); }

TEST_CASE("66,001 rows, most of them empty" * large()) {
  std::vector<int> lengths(66001);
  for (int row = 0; row < 66001; row += 200) lengths[row] = 1;
  accumulates(lengths, 50);
}

TEST_CASE("numbers of entries on either side of a warp or a block" * large()) {
  for (const int edge : {32, 256}) {
    for (int n = edge - 2; n <= edge + 2; ++n) accumulates({n - 9, 9}, 300);
  }
}

TEST_CASE("more than 65,536 entries" * large()) { accumulates(std::vector<int>(1100, 61), 200); }

TEST_CASE("entries that are zero, and sums that cancel" * large()) {
  SparseProblem p(rng().ints(100, 1, 9), 100);
  p.value = convert<float>(rng().ints(p.value.size(), -1, 1));
  p.x = convert<float>(rng().ints(p.x.size(), -1, 1));
  accumulates(p, convert<float>(rng().ints(p.rows, -1, 1)));
}

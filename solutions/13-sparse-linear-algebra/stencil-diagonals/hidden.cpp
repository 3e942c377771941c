TEST_CASE("one cell") { diffuses(1, 1); }
TEST_CASE("one column") { diffuses(1, 37); }
TEST_CASE("one row") { diffuses(257, 1); }
TEST_CASE("nine diagonals, unsorted") { multiplies_any({5, 0, -99, 99, -1, 33, -32, 100, 1}, 100); }
TEST_CASE("one diagonal") { multiplies_any({-1}, 513); }

TEST_CASE("more diagonals than a block has threads" * large()) {
  auto offsets = rng().permutation(301);
  for (int& offset : offsets) offset -= 150;
  multiplies_any(offsets, 160);
}

TEST_CASE("1,101 diagonals" * large()) {
  auto offsets = rng().permutation(1101);
  for (int& offset : offsets) offset -= 550;
  multiplies_any(offsets, 70);
}

TEST_CASE("offsets too large for 16 bits" * large()) {
  multiplies_any({-65999, 65537}, 66001);
  multiplies_any({-(1 << 30), 0, 1 << 30}, 40);
}

TEST_CASE("plates with every remainder of each size" * large()) {
  for (int width = 15; width <= 18; ++width) {
    for (int height = 15; height <= 18; ++height) diffuses(width, height);
  }
}

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) diffuses(7, 5, scale);
}

TEST_CASE("a plate of more than 65,536 cells" * large()) { diffuses(300, 230); }

TEST_CASE("66,001 diagonals, of which only the last cross the matrix" * large()) {
  std::vector<int> offsets(66001);
  std::iota(offsets.begin(), offsets.end(), -66000);
  multiplies_any(offsets, 2);
}

TEST_CASE("a plate that conducts nothing" * large()) { diffuses(7, 5, 0); }

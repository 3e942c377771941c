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

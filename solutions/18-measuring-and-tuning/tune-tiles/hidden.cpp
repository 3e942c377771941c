TEST_CASE("1 x 1 x 1") { multiplies(1, 1, 1); }
TEST_CASE("67 x 259 x 35, several blocks each way" * large()) { multiplies(67, 259, 35); }

TEST_CASE("every remainder of n and of k" * large()) {
  for (int n = 127; n <= 130; ++n) {
    for (int k = 15; k <= 18; ++k) multiplies(32, n, k);
  }
}

TEST_CASE("whole tiles in all sizes but m" * large()) {
  for (const int m : {31, 33, 34}) multiplies(m, 128, 32);
}

TEST_CASE("each size long in turn" * large()) {
  multiplies(645, 3, 2);
  multiplies(2, 1031, 3);
  multiplies(3, 5, 1031);
}

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) multiplies(5, 9, 11, scale);
}

TEST_CASE("the longest rows" * large()) { multiplies(2, 65536, 2); }
TEST_CASE("more than 65,536 elements of a" * large()) { multiplies(257, 2, 257); }
TEST_CASE("all zeros" * large()) { multiplies(5, 9, 11, 0); }

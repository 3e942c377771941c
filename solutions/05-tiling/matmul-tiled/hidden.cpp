TEST_CASE("m = n = k = 1") { multiplies(1, 1, 1); }
TEST_CASE("m = 33, n = 7, k = 5") { multiplies(33, 7, 5); }
TEST_CASE("m = 3, n = 17, k = 79") { multiplies(3, 17, 79); }
TEST_CASE("m = 15, n = 1, k = 32") { multiplies(15, 1, 32); }
TEST_CASE("m = 49, n = 35, k = 145" * large()) { multiplies(49, 35, 145); }

TEST_CASE("every remainder of n and of k" * large()) {
  for (int n = 31; n <= 34; ++n) {
    for (int k = 15; k <= 18; ++k) multiplies(16, n, k);
  }
}

TEST_CASE("every remainder of m" * large()) {
  for (int m = 15; m <= 18; ++m) multiplies(m, 32, 16);
}

TEST_CASE("each size long in turn" * large()) {
  multiplies(1031, 33, 2);
  multiplies(17, 1031, 2);
  multiplies(3, 5, 1031);
  multiplies(2, 3, 4096);
}

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) multiplies(9, 17, 19, scale);
}

TEST_CASE("ragged sizes whose products are whole tiles" * large()) {
  multiplies(32, 24, 16);
  multiplies(24, 32, 16);
  multiplies(32, 32, 24);
}

TEST_CASE("more than 65,536 elements in each matrix" * large()) {
  multiplies(4096, 17, 17);
  multiplies(17, 4096, 17);
}

TEST_CASE("all zeros" * large()) { multiplies(9, 17, 19, 0); }

TEST_CASE("m = n = k = 1") { multiplies(1, 1, 1); }
TEST_CASE("m = 41, n = 3, k = 50") { multiplies(41, 3, 50); }
TEST_CASE("m = 9, n = 65, k = 1") { multiplies(9, 65, 1); }
TEST_CASE("m = 33, n = 31, k = 131" * large()) { multiplies(33, 31, 131); }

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

TEST_CASE("more than 65,536 elements in each matrix" * large()) {
  multiplies(4096, 17, 17);
  multiplies(17, 4096, 17);
}

TEST_CASE("all zeros" * large()) { multiplies(9, 17, 19, 0); }

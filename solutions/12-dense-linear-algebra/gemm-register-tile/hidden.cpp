TEST_CASE("1 x 1 x 1, the smallest") { multiplies(1, 1, 1); }
TEST_CASE("129 x 130 x 3, just over a tile each way") { multiplies(129, 130, 3); }
TEST_CASE("257 x 141 x 99, ragged in every direction" * large()) { multiplies(257, 141, 99); }

TEST_CASE("whole tiles in all sizes but one" * large()) {
  for (const int m : {127, 130}) multiplies(m, 128, 16);
  for (const int n : {126, 127, 129}) multiplies(128, n, 16);
  for (const int k : {4, 15, 17, 18}) multiplies(128, 128, k);
}

TEST_CASE("grids of 5 x 2 and 1 x 5 tiles" * large()) {
  multiplies(513, 129, 1);
  multiplies(1, 513, 1);
}

TEST_CASE("a long sum, k = 1,027" * large()) { multiplies(3, 4, 1027); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) multiplies(5, 8, 12, scale);
}

TEST_CASE("more than 65,536 elements of a and of b for one block" * large()) {
  multiplies(128, 128, 520);
}

TEST_CASE("all zeros" * large()) { multiplies(5, 8, 4, 0); }

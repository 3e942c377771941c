TEST_CASE("1 x 4 x 4, the smallest") { multiplies(1, 4, 4); }
TEST_CASE("129 x 132 x 4, just over a tile each way") { multiplies(129, 132, 4); }
TEST_CASE("257 x 140 x 100, ragged in every direction" * large()) { multiplies(257, 140, 100); }

TEST_CASE("whole tiles in all sizes but one" * large()) {
  for (const int m : {127, 130}) multiplies(m, 128, 16);
  for (const int n : {124, 132}) multiplies(128, n, 16);
  for (const int k : {4, 12, 24}) multiplies(128, 128, k);
}

TEST_CASE("grids of 5 x 2 and 1 x 5 tiles" * large()) {
  multiplies(516, 132, 4);
  multiplies(4, 516, 4);
}

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) multiplies(5, 8, 12, scale);
}

TEST_CASE("more than 65,536 elements of a and of b for one block" * large()) {
  multiplies(128, 128, 520);
}

TEST_CASE("all zeros" * large()) { multiplies(5, 8, 4, 0); }

TEST_CASE("1 x 2 x 2, the smallest") { multiplies(1, 2, 2); }
TEST_CASE("129 x 130 x 2, just over a tile each way") { multiplies(129, 130, 2); }
TEST_CASE("33 x 18 x 6, alpha alone" * large()) { updates(33, 18, 6, -2.1, 0); }
TEST_CASE("257 x 134 x 50, ragged in every direction" * large()) { updates(257, 134, 50, 1.1, 1); }

TEST_CASE("whole tiles in all sizes but one" * large()) {
  for (const int m : {127, 130}) multiplies(m, 128, 16);
  for (const int n : {126, 130}) multiplies(128, n, 16);
  for (const int k : {2, 12}) multiplies(128, 128, k);
}

TEST_CASE("grids of 5 x 2 and 1 x 5 tiles" * large()) {
  multiplies(514, 130, 2);
  multiplies(2, 514, 2);
}

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-200, 0x1p200}) multiplies(5, 8, 12, scale);
}

TEST_CASE("alpha and beta that are 0, 1 or tiny" * large()) {
  updates(5, 6, 4, 0, 0.5);
  updates(5, 6, 4, 1, 1);
  updates(5, 6, 4, 0x1p-200, 0);
  updates(5, 6, 4, 1, 0x1p-200, 0x1p200);
}

TEST_CASE("more than 65,536 elements of a and of b for one block" * large()) {
  multiplies(128, 128, 520);
}

TEST_CASE("all zeros" * large()) { multiplies(5, 8, 4, 0); }

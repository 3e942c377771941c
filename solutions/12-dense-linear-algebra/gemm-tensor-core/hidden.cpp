TEST_CASE("16 x 16 x 16, the smallest") { multiplies(16, 16, 16); }
TEST_CASE("144 x 144 x 16, just over a tile each way") { multiplies(144, 144, 16); }
TEST_CASE("272 x 144 x 208, ragged in every direction" * large()) { multiplies(272, 144, 208); }

TEST_CASE("whole tiles in all sizes but one" * large()) {
  multiplies(112, 128, 64);
  multiplies(128, 112, 64);
  for (const int k : {16, 48}) multiplies(128, 128, k);
}

TEST_CASE("a grid of 5 x 2 tiles" * large()) { multiplies(528, 144, 16); }

TEST_CASE("products too large for a half" * large()) { multiplies(16, 32, 48, 0x1p14); }

TEST_CASE("more than 65,536 elements of a and of b for one block" * large()) {
  multiplies(128, 128, 528);
}

TEST_CASE("all zeros" * large()) { multiplies(16, 16, 16, 0); }

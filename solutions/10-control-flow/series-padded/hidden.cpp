TEST_CASE("1 term") { multiplies(1); }
TEST_CASE("32 terms") { multiplies(32); }
TEST_CASE("33 terms") { multiplies(33); }
TEST_CASE("255 terms") { multiplies(255); }

TEST_CASE("lengths on either side of a whole number of warps" * large()) {
  for (const int edge : {4, 64, 128}) {
    for (int n = edge - 2; n <= edge + 2; ++n) multiplies(n);
  }
}

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-200, 0x1p200}) multiplies(41, scale);
}

TEST_CASE("all zeros" * large()) { multiplies(41, 0); }

TEST_CASE("more blocks than the data need") { sums(1, 4); }
TEST_CASE("two blocks, launched three times") { sums(513, 2, 3); }
TEST_CASE("33 blocks") { sums(8300, 33); }

TEST_CASE("sizes on either side of a whole number of rounds" * large()) {
  for (const int edge : {512, 2048}) {
    for (int n = edge - 2; n <= edge + 2; ++n) sums(n, 2);
  }
}

TEST_CASE("tiny and huge values" * large()) {
  for (const float scale : {0x1p-45f, 0x1p30f}) sums(700, 3, 1, scale);
}

TEST_CASE("negative values, and zeros" * large()) {
  for (const float unit : {-0.25f, 0.0f}) sums(700, 3, 1, unit);
}

TEST_CASE("1,025 blocks" * large()) { sums(1024 * 256 + 9, 1025); }

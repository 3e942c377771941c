TEST_CASE("1 element") { scales_and_adds(1, 3); }
TEST_CASE("6 elements") { scales_and_adds(6, -2.25f); }
TEST_CASE("1,023 elements") { scales_and_adds(1023, 1.375f); }
TEST_CASE("2,049 elements, one in the last block") { scales_and_adds(2049, 7); }

TEST_CASE("every remainder of 8 elements" * large()) {
  for (const int edge : {9, 1024}) {
    for (int n = edge - 8; n <= edge + 8; ++n) scales_and_adds(n, 1.5f);
  }
}

TEST_CASE("66,001 elements" * large()) { scales_and_adds(66001, -0.75f); }

TEST_CASE("factors of 0 and 1, a small one and a large one" * large()) {
  for (const float a : {0.0f, 1.0f, 0x1p-8f, 0x1p13f}) scales_and_adds(203, a);
}

TEST_CASE("1 element") { adds(1); }
TEST_CASE("31 elements") { adds(31); }
TEST_CASE("257 elements") { adds(257); }
TEST_CASE("766 elements") { adds(766); }
TEST_CASE("70,001 elements" * large()) { adds(70001); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {5, 256, 1024}) {
    for (int n = edge - 4; n <= edge + 4; ++n) adds(n);
  }
}

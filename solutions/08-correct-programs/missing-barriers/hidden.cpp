TEST_CASE("no steps") { smooths(270, 0); }
TEST_CASE("a ring of one") { smooths(257, 2); }
TEST_CASE("a ring of two") { smooths(2, 3); }
TEST_CASE("767 elements, 5 steps") { smooths(767, 5); }
TEST_CASE("2,081 elements, 33 steps" * large()) { smooths(2081, 33); }

TEST_CASE("rings on either side of a warp, for 1 to 4 steps" * large()) {
  for (const int n : {3, 31, 32, 33, 34, 254}) {
    for (int steps = 1; steps <= 4; ++steps) smooths(n, steps);
  }
}

TEST_CASE("1,031 steps" * large()) { smooths(100, 1031); }

TEST_CASE("66,001 elements" * large()) { smooths(66001, 1); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) smooths(300, 5, 1, scale);
}

TEST_CASE("all zeros" * large()) { smooths(300, 2, 1, 0); }

TEST_CASE("no generations") { plays(2, 9, 9, 0); }
TEST_CASE("1 x 1 boards") { plays(4, 1, 1, 1); }
TEST_CASE("a single row") { plays(3, 32, 1, 1); }
TEST_CASE("a single column") { plays(3, 1, 32, 1); }
TEST_CASE("5 x 31, taller than wide") { plays(2, 5, 31, 4); }
TEST_CASE("31 x 32, 7 generations" * large()) { plays(3, 31, 32, 7); }

TEST_CASE("boards that end up oscillating, stopped in either phase" * large()) {
  for (const int generations : {20, 21}) {
    Random cells(1);
    plays(32, 6, 5, generations, cells);
  }
}

TEST_CASE("301 generations" * large()) {
  Random cells(2);
  plays(1, 16, 16, 301, cells);
}

TEST_CASE("every width and every height" * large()) {
  for (int width = 1; width <= 32; ++width) plays(2, width, 33 - width, 2);
}

TEST_CASE("2,100 boards, more than 65,536 cells" * large()) { plays(2100, 8, 4, 1, rng(), 7); }

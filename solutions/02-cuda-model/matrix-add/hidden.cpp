TEST_CASE("1 x 1") { adds(1, 1); }
TEST_CASE("1 x 50") { adds(1, 50); }
TEST_CASE("50 x 1") { adds(50, 1); }
TEST_CASE("47 x 17") { adds(47, 17); }

TEST_CASE("every remainder of each size" * large()) {
  for (const int rows : {2, 4, 15, 16, 17}) {
    for (const int cols : {63, 64, 65, 66, 68}) adds(rows, cols);
  }
}

TEST_CASE("the widest matrix and the tallest" * large()) {
  adds(1, 8192);
  adds(8192, 1);
}

TEST_CASE("more than 65,536 elements" * large()) { adds(230, 300); }

TEST_CASE("zeros" * large()) {
  const std::vector<float> a{0, 0, 2, -3}, b{0, 1, 0, 3};
  const auto c = output<float>("c", 4).columns(2);
  launch("matrix_add", 1, {16, 16}, input("a", a), input("b", b), c, 2, 2);
  expect_equal(c, {0, 1, 2, 0});
}

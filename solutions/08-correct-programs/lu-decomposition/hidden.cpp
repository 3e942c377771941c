TEST_CASE("2 x 2") { factors(2); }
TEST_CASE("131 x 131" * large()) { factors(131); }

TEST_CASE("33 x 33" * large()) { factors(33); }

TEST_CASE("tiny values" * large()) { factors(7, 0x1p-45f); }

TEST_CASE("huge values" * large()) { factors(7, 0x1p30f); }
TEST_CASE("31 x 31" * large()) { factors(31); }

TEST_CASE("negative pivots, and zeros" * large()) {
  const std::vector<float> values{-8, 0, 2, 4, 0, 4, 0, 1, 4, 0, -9, 0, 0, 2, 4, -16};
  const auto a = host_in_out("a", values).columns(4);
  call("lu_decompose", a, 4);
  expect_near(a, {-8, 0, 2, 4, 0, 4, 0, 1, -0.5, 0, -8, 2, 0, 0.5, -0.5, -15.5},
              {.absolute = 1e-5, .relative = 2e-5});
}

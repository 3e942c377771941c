TEST_CASE("1 term, 1 point") { evaluates(1, 1); }
TEST_CASE("10 terms, 129 points") { evaluates(10, 129); }
TEST_CASE("2 terms, 2,047 points") { evaluates(2, 2047); }
TEST_CASE("131 terms, 1,027 points" * large()) { evaluates(131, 1027); }

TEST_CASE("every remainder of the terms and of the points" * large()) {
  for (int terms = 1; terms <= 5; ++terms) {
    for (int n = 1023; n <= 1026; ++n) evaluates(terms, n);
  }
}

TEST_CASE("1,031 terms" * large()) { evaluates(1031, 40, 1.01); }

TEST_CASE("66,001 points" * large()) { evaluates(2, 66001); }

TEST_CASE("points far from zero" * large()) { evaluates(5, 100, 1000); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) evaluates(6, 100, 1.05, scale);
}

// At these points, whole coefficients add exactly in any order.
TEST_CASE("66,001 terms, at 1, -1 and 0" * large()) {
  const auto coefficients = convert<float>(rng().ints(66001, -2, 5));
  std::vector<float> expected{0, 0, coefficients[0]};
  for (int i = 0; i < 66001; ++i) {
    expected[0] += coefficients[i];
    expected[1] += i % 2 == 0 ? coefficients[i] : -coefficients[i];
  }
  const auto y = output<float>("y", 3);
  launch("polynomial", 1, 128, input("coefficients", coefficients),
         input("x", std::vector<float>{1, -1, 0}), y, 66001, 3);
  expect_equal(y, expected);
}

TEST_CASE("all zeros" * large()) { evaluates(3, 100, 0, 0); }

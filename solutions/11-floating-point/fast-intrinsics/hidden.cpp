TEST_CASE("1 sample") { rings(1, 2); }
TEST_CASE("129 samples of 3 partials") { rings(129, 3); }
TEST_CASE("200 samples of 131 partials, more than a block's threads" * large()) { rings(200, 131); }
TEST_CASE("3,001 samples of 2 partials" * large()) { rings(3001, 2); }

TEST_CASE("every remainder of the partials" * large()) {
  for (int partials = 4; partials <= 9; ++partials) rings(122 + partials, partials);
}

TEST_CASE("the most partials" * large()) { rings(33, 1024); }

TEST_CASE("66,001 samples" * large()) { rings(66001, 1); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) rings(100, 3, rng(), scale);
}

TEST_CASE("a partial that never decays, and one that never turns" * large()) {
  const std::vector<float> amplitude{1, 1}, decay{0, 1}, frequency{1, 0};
  const auto out = output<float>("out", 4);
  launch("ring_bell", 1, 128, input("amplitude", amplitude), input("decay", decay),
         input("frequency", frequency), 2, 0.25f, out, 4);
  expect_near(out, {0, 1, 0, -1}, {.absolute = 1e-3});
}

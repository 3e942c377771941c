TEST_CASE("1 element") { marks({2}, 1); }
TEST_CASE("none pass") { marks(rng().floats(288), 1.5f); }
TEST_CASE("all 257 pass a negative threshold") { marks(rng().floats(257), -1.5f); }
TEST_CASE("many equal the threshold") { marks(convert<float>(rng().ints(351, -3, 1)), -1); }
TEST_CASE("10,001 elements" * large()) { marks(rng().floats(10001), 0.9f); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {32, 256}) {
    for (int n = edge - 2; n <= edge + 2; ++n) marks(rng().floats(n), -0.5f);
  }
}

TEST_CASE("all 66,001 pass" * large()) { marks(rng().floats(66001), -2); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-90, 0x1p120})
    marks(rng().floats(300, -scale, scale), static_cast<float>(-scale / 2));
}

TEST_CASE("the floats next to the threshold" * large()) {
  marks({std::nextafter(1.0f, 0.0f), 1, std::nextafter(1.0f, 2.0f)}, 1);
  marks({-0.0f, 0.0f}, -0.0f);
}

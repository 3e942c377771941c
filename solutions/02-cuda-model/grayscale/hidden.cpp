TEST_CASE("one pixel") { converts(1, 1, 4); }
TEST_CASE("1 x 37, pitch 4") { converts(1, 37, 4); }
TEST_CASE("97 x 1") { converts(97, 1, 291); }
TEST_CASE("33 x 41, pitch 257") { converts(33, 41, 257); }

TEST_CASE("every remainder of the width and of the padding" * large()) {
  for (int width = 63; width <= 66; ++width) {
    for (int padding = 0; padding < 4; ++padding) {
      for (const int height : {8, 15, 18}) converts(width, height, 3 * width + padding);
    }
  }
}

TEST_CASE("the widest image and the tallest" * large()) {
  converts(8192, 2, 70000);
  converts(1, 8192, 3);
}

TEST_CASE("more than 65,536 pixels" * large()) { converts(300, 230, 901); }

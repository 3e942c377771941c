TEST_CASE("every short range") {
  for (int first = 0; first < 5; ++first) {
    for (int last = first + 1; last < first + 7; ++last) scales(first, last, last + first % 2 * 5);
  }
}

TEST_CASE("2 to 1,026, with no thread to spare") { scales(2, 1026, 1030); }
TEST_CASE("1,999 to 3,100") { scales(1999, 3100, 3200); }

TEST_CASE("every alignment of both ends of a range of about a block" * large()) {
  for (int first = 0; first < 4; ++first) {
    for (int last = 1023; last <= 1028; ++last) scales(first, last, last + first % 2 * 5);
  }
}

TEST_CASE("a long range, and one that starts far in" * large()) {
  scales(3, 66001, 66001);
  scales(66001, 66103, 66200);
}

TEST_CASE("zeros, and a factor that is negative or zero" * large()) {
  for (const float factor : {-1.5f, 0.0f}) {
    auto values = convert<float>(rng().ints(100, -2, 2));
    const auto data = in_out("data", values);
    launch("scale_range", 1, 256, data, 1, 99, factor);
    for (int i = 1; i < 99; ++i) values[i] *= factor;
    expect_equal(data, values);
  }
}

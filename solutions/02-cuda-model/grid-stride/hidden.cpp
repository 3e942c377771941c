TEST_CASE("no elements") { updates(0, 2, 32); }
TEST_CASE("77 elements, one thread") { updates(77, 1, 1); }
TEST_CASE("5 elements, 4 blocks of 256") { updates(5, 4, 256); }
TEST_CASE("1,501 elements, 5 blocks of 100") { updates(1501, 5, 100); }
TEST_CASE("40 elements, 7 blocks of 1") { updates(40, 7, 1); }
TEST_CASE("2,500 elements, 2 blocks of 1,024") { updates(2500, 2, 1024); }

TEST_CASE("sizes on either side of a whole number of rounds" * large()) {
  for (const int edge : {192, 768, 1536}) {
    for (int n = edge - 4; n <= edge + 4; ++n) updates(n, 3, 64);
  }
}

TEST_CASE("66,001 elements, with few threads and with more than elements" * large()) {
  updates(66001, 1, 96);
  updates(66001, 259, 256);
}

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) updates(300, 2, 64, scale);
}

TEST_CASE("2,100 blocks" * large()) { updates(70001, 2100, 32); }

TEST_CASE("zeros, and a factor that is negative or zero" * large()) {
  const std::vector<float> x{0, 1, -2, 0, 3}, before{1, 0, -4, 0, 5};
  for (const float a : {-2.0f, 0.0f}) {
    const auto y = in_out("y", before);
    launch("saxpy", 1, 2, a, input("x", x), y, 5);
    expect_equal(y, {1, a, -2 * a - 4, 0, 3 * a + 5});
  }
}

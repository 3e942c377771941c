TEST_CASE("rows of 1, by 1") { shifts(3, 1, 1); }
TEST_CASE("by 0") { shifts(2, 257, 0); }
TEST_CASE("by 1, in whole chunks") { shifts(1, 768, 1); }
TEST_CASE("by more than a block") { shifts(2, 1100, 301); }
TEST_CASE("by the whole row") { shifts(2, 300, 300); }
TEST_CASE("a row of 20,011, by 256" * large()) { shifts(1, 20011, 256); }
TEST_CASE("a row of more than twice the shared memory, by 3") { shifts(1, 2100, 3); }
TEST_CASE("by more than shared memory holds" * large()) { shifts(2, 5003, 2100); }

TEST_CASE("every remainder of the row and of the shift" * large()) {
  for (int cols = 1023; cols <= 1026; ++cols) {
    for (const int shift : {1, 2, 4, 255, 1023}) shifts(2, cols, shift);
  }
}

TEST_CASE("a row of 66,001, by little and by nearly all" * large()) {
  shifts(1, 66001, 7);
  shifts(1, 66001, 65601);
}

TEST_CASE("2,100 rows" * large()) { shifts(2100, 33, 2); }

TEST_CASE("zeros and negative elements" * large()) {
  auto values = rng().ints(700, -2, 2);
  const auto data = in_out("data", values);
  launch("shift_rows", 1, 256, data, 700, 3);
  values.insert(values.begin(), 3, 0);
  values.resize(700);
  expect_equal(data, values);
}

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

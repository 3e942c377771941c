TEST_CASE("1 entry") { accumulates({0, 1, 0}, 1); }
TEST_CASE("a row for every entry") { accumulates(std::vector<int>(257, 1), 50); }
TEST_CASE("one row across three blocks") { accumulates({3, 600, 2}, 900); }
TEST_CASE("runs that end with their warps") { accumulates({32, 31, 1, 1, 31, 64, 96}, 100); }
TEST_CASE("a row of thousands" * large()) { accumulates({1, 3000, 0, 2}, 4000); }
TEST_CASE("hundreds of empty rows between entries") {
  std::vector<int> lengths(2500);
  for (int row = 0; row < 2500; row += 357) lengths[row] = 5;
  accumulates(lengths, 100);
}

TEST_CASE("one cell") { labels(1, {4, 4, 4}); }
TEST_CASE("11 x 10 x 9, blocks of 5 x 3 x 7") { labels({11, 10, 9}, {5, 3, 7}); }
TEST_CASE("1 x 1 x 70, blocks of 1 x 1 x 64") { labels({1, 1, 70}, {1, 1, 64}); }
TEST_CASE("2 x 19 x 3, blocks of 3 x 4 x 2") { labels({2, 19, 3}, {3, 4, 2}); }

TEST_CASE("66,001 cells along each axis in turn" * large()) {
  labels(66001, 1024);
  labels({1, 66001}, {1, 256});
  labels({1, 1, 66001}, {1, 1, 64});
}

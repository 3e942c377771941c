TEST_CASE("one sensor, one word") { smooths(1, 1); }
TEST_CASE("a last block with 5 sensors") { smooths(261, 5); }
TEST_CASE("one sensor short of a block") { smooths(255, 2); }

TEST_CASE("every number of words" * large()) {
  for (int words = 1; words <= 32; ++words) smooths(70, words);
}

TEST_CASE("many blocks" * large()) { smooths(70001, 2); }

TEST_CASE("tiny and huge levels" * large()) {
  for (const double scale : {0x1p-40, 0x1p40}) smooths(100, 7, scale);
}

TEST_CASE("levels of zero" * large()) { smooths(100, 2, 0); }

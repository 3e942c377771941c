TEST_CASE("one element") { smooths({1}); }
TEST_CASE("growing batches") { smooths({1, 33, 257, 258, 1025, 2047, 2048, 5}); }

TEST_CASE("only the longest batches" * large()) { smooths(std::vector<int>(9, 2048)); }

TEST_CASE("70 short batches" * large()) { smooths(rng().ints(70, 1, 5)); }
TEST_CASE("more than 65,536 elements in all" * large()) { smooths(std::vector<int>(34, 2047)); }

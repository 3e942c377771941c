TEST_CASE("one term") { sums(1, 1); }
TEST_CASE("a last chunk of one sample" * large()) { sums(8193, 20); }
TEST_CASE("weights of both signs") { sums(30, 20, -1); }
TEST_CASE("more pixels than a block" * large()) { sums(3, 1100); }

TEST_CASE("exactly 4,096 samples" * large()) { sums(4096, 3); }

TEST_CASE("tiny weights" * large()) { sums(31, 20, -1, 1, 0x1p-45); }
TEST_CASE("weights of zero" * large()) { sums(31, 20, -1, 1, 0); }

TEST_CASE("one window") { correlates(8, 8); }
TEST_CASE("the widest image" * large()) { correlates(53, 200); }

TEST_CASE("an image that only just fits" * large()) { correlates(24, 200); }

TEST_CASE("an image that would fit but for the template" * large()) { correlates(72, 63); }

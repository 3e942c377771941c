TEST_CASE("one window") { correlates(8, 8); }
TEST_CASE("the widest image" * large()) { correlates(53, 200); }

TEST_CASE("an image that only just fits" * large()) { correlates(24, 200); }

TEST_CASE("an image that would fit but for the template" * large()) { correlates(72, 63); }

// At this width, 17 rows of results fit at once.
TEST_CASE("one row short of three full bands" * large()) { correlates(57, 200); }
TEST_CASE("exactly two full bands" * large()) { correlates(41, 200); }

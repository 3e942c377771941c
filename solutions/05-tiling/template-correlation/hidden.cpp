TEST_CASE("64 x 64, one window" * large()) { correlates(64, 64, 1); }
TEST_CASE("81 x 65, a tall image" * large()) { correlates(81, 65, 200); }
TEST_CASE("a threshold that keeps no pixel" * large()) { correlates(64, 65, 0); }
TEST_CASE("a threshold that keeps every pixel" * large()) { correlates(65, 64, 256); }

TEST_CASE("one element") { blends(1, 0.7f); }
TEST_CASE("over 1,024 blocks of 256, and a negative t" * large()) { blends(263001, -0.25f); }
TEST_CASE("t = 0" * large()) { blends(255, 0); }

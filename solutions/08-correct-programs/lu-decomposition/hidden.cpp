TEST_CASE("2 x 2") { factors(2); }
TEST_CASE("131 x 131" * large()) { factors(131); }

TEST_CASE("33 x 33" * large()) { factors(33); }

TEST_CASE("tiny values" * large()) { factors(7, 0x1p-45f); }

TEST_CASE("huge values" * large()) { factors(7, 0x1p30f); }

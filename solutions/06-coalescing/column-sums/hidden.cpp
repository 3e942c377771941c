TEST_CASE("1 x 1") { sums_columns(1, 1); }
TEST_CASE("1 x 97") { sums_columns(1, 97); }
TEST_CASE("203 x 1") { sums_columns(203, 1); }
TEST_CASE("9 x 33") { sums_columns(9, 33); }
TEST_CASE("2051 x 3" * large()) { sums_columns(2051, 3); }

TEST_CASE("fewer elements than streams") { curves(2); }
TEST_CASE("100,001 elements" * large()) { curves(100001); }
TEST_CASE("one element") { curves(1); }

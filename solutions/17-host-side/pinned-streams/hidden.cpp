TEST_CASE("fewer elements than streams") { curves(2); }
TEST_CASE("100,001 elements" * large()) { curves(100001); }
TEST_CASE("one element") { curves(1); }

TEST_CASE("7 elements" * large()) { curves(7); }

TEST_CASE("one element more than a power of two" * large()) { curves(16385); }

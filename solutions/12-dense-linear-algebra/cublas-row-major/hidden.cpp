TEST_CASE("37 x 3 x 11, tall" * large()) { multiplies(37, 3, 11); }
TEST_CASE("1 x 7 x 19, one row" * large()) { multiplies(1, 7, 19); }

TEST_CASE("3 x 5 x 1,031, a long sum" * large()) { multiplies(3, 5, 1031); }

TEST_CASE("9 x 1 x 1, one column" * large()) { multiplies(9, 1, 1); }
TEST_CASE("65 x 1 x 1,024, more than 65,536 elements of a" * large()) { multiplies(65, 1, 1024); }

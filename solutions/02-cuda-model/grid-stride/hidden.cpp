TEST_CASE("no elements") { updates(0, 2, 32); }
TEST_CASE("77 elements, one thread") { updates(77, 1, 1); }
TEST_CASE("5 elements, 4 blocks of 256") { updates(5, 4, 256); }
TEST_CASE("1,501 elements, 5 blocks of 100") { updates(1501, 5, 100); }
TEST_CASE("40 elements, 7 blocks of 1") { updates(40, 7, 1); }
TEST_CASE("2,500 elements, 2 blocks of 1,024") { updates(2500, 2, 1024); }

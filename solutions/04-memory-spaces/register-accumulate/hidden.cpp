TEST_CASE("1 sensor, 1 step") { summarises(1, 1); }
TEST_CASE("257 sensors, 2 steps") { summarises(257, 2); }
TEST_CASE("33 sensors, 101 steps") { summarises(33, 101); }
TEST_CASE("levels far from zero") { summarises(40, 3, 1e18); }

TEST_CASE("1 sensor, 1 step") { summarises(1, 1); }
TEST_CASE("257 sensors, 2 steps") { summarises(257, 2); }
TEST_CASE("33 sensors, 101 steps") { summarises(33, 101); }
TEST_CASE("levels far from zero") { summarises(40, 3, 1e18); }

TEST_CASE("every remainder of each size" * large()) {
  for (int steps = 1; steps <= 9; ++steps) {
    for (int sensors = 127; sensors <= 130; ++sensors) summarises(sensors, steps);
  }
}

TEST_CASE("1,031 steps" * large()) { summarises(9, 1031); }

TEST_CASE("66,001 sensors" * large()) { summarises(66001, 1); }

TEST_CASE("tiny samples" * large()) { summarises(40, 5, 0x1p-44, 0x1p-45); }
TEST_CASE("70,001 steps" * large()) { summarises(1, 70001); }
TEST_CASE("all zeros" * large()) { summarises(40, 5, 0, 0); }

TEST_CASE("64 x 64, one window" * large()) { correlates(64, 64, 1); }
TEST_CASE("81 x 65, a tall image" * large()) { correlates(81, 65, 200); }
TEST_CASE("a threshold that keeps no pixel" * large()) { correlates(64, 65, 0); }
TEST_CASE("a threshold that keeps every pixel" * large()) { correlates(65, 64, 256); }

TEST_CASE("extreme thresholds" * large()) {
  for (const int threshold : {-5, 65536, std::numeric_limits<int>::max()})
    correlates(64, 64, threshold);
}

TEST_CASE("a whole tile of windows one way only" * large()) {
  correlates(64, 79, 90);
  correlates(79, 64, 90);
}

TEST_CASE("more than 65,536 pixels" * large()) { correlates(64, 1030, 90, 7); }

TEST_CASE("1 output, 1 tap") { filters(1, 1); }
TEST_CASE("129 outputs, 64 taps") { filters(129, 64); }
TEST_CASE("31 outputs, 63 taps") { filters(31, 63); }

TEST_CASE("every number of taps" * large()) {
  for (int taps = 1; taps <= 64; ++taps) filters(126 + taps % 5, taps);
}

TEST_CASE("66,001 outputs" * large()) { filters(66001, 2); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) filters(140, 7, scale);
}

TEST_CASE("all zeros" * large()) { filters(140, 7, 0); }

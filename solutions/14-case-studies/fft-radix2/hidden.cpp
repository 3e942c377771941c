TEST_CASE("3 signals of 2 points") { transforms_noise(3, 1); }
TEST_CASE("5 signals of 8 points") { transforms_noise(5, 3); }
TEST_CASE("1 signal of 256 points") { transforms_noise(1, 8); }
TEST_CASE("1 signal of 1,024 points" * large()) { transforms_noise(1, 10); }
TEST_CASE("2 signals each of 16, 32 and 64 points") {
  for (int log_n = 4; log_n <= 6; ++log_n) transforms_noise(2, log_n);
}

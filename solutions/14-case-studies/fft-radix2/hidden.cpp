TEST_CASE("3 signals of 2 points") { transforms_noise(3, 1); }
TEST_CASE("5 signals of 8 points") { transforms_noise(5, 3); }
TEST_CASE("1 signal of 256 points") { transforms_noise(1, 8); }
TEST_CASE("1 signal of 1,024 points" * large()) { transforms_noise(1, 10); }

TEST_CASE("2 signals each of 16, 32 and 64 points") {
  for (int log_n = 4; log_n <= 6; ++log_n) transforms_noise(2, log_n);
}

// Noise hides small errors in the twiddle factors, and an impulse does not.
TEST_CASE("an impulse at the last of 1,024 points" * large()) {
  std::vector<float> in(2 * 1024);
  in[2 * 1023] = 1;
  transforms(in, 10);
}

TEST_CASE("1,031 signals" * large()) { transforms_noise(1031, 2); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) transforms(rng().floats(2 * 64, -scale, scale), 6);
}

TEST_CASE("2,100 signals, more than 65,536 points" * large()) {
  transforms(rng().floats(2 * 2100 * 32), 5, 7);
}

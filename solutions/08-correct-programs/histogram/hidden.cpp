TEST_CASE("1 byte, four blocks") { counts({128}, 4); }
TEST_CASE("every value once") { counts(convert<unsigned char>(rng().permutation(256)), 2); }
TEST_CASE("1,154 bytes, one block") { counts(skewed_bytes(1154), 1); }

TEST_CASE("270,003 equal bytes, too many for a 16-bit counter in each warp" * large()) {
  counts(std::vector<unsigned char>(270003, 200), 1);
}

TEST_CASE("every remainder of 16 bytes" * large()) {
  for (int n = 4095; n <= 4112; ++n) counts(skewed_bytes(n), 1 + n % 3);
}

TEST_CASE("only the least and the greatest value" * large()) {
  for (const int value : {0, 255}) counts(std::vector<unsigned char>(1001, value), 2);
}

TEST_CASE("70,001 bytes that differ" * large()) { counts(skewed_bytes(70001), 2); }

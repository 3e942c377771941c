TEST_CASE("one key") { moves({0xffffffff}, 0); }
TEST_CASE("every key has the same digit") { moves(random_keys(rng(), 289, ~0xf000U), 12); }
TEST_CASE("only two digits") { moves(random_keys(rng(), 257, ~7U), 0); }
TEST_CASE("the top digit" * large()) { moves(random_keys(rng(), 3001), 28); }

TEST_CASE("every shift, at sizes on either side of a block" * large()) {
  for (int shift = 0; shift < 32; ++shift) moves(random_keys(rng(), 254 + shift % 5), shift);
}

TEST_CASE("66,001 keys" * large()) { moves(random_keys(rng(), 66001), 16); }

TEST_CASE("full blocks of the least and of the greatest key" * large()) {
  for (const unsigned key : {0U, ~0U}) moves(std::vector<unsigned>(513, key), 8);
}

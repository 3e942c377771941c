TEST_CASE("one element") {
  scans(1);
  measure("launches", 1);  // Meets the cap, since one element needs no kernel.
}
TEST_CASE("one more than a large block") { scans(1025); }
TEST_CASE("more totals than a block can scan" * large()) { scans(270001); }
TEST_CASE("the longest array" * large()) { scans(300000); }

// Every 32nd prefix sum is `mark`, which an answer might take to mean "not ready".
void scans_through(int mark) {
  auto in = rng().ints(4098, 1, 1000);
  int sum = 0;
  for (size_t i = 0; i < in.size(); ++i) {
    if (i % 32 == 31) in[i] = mark - sum;
    sum += in[i];
  }
  scans_values(in);
}

TEST_CASE("blocks whose prefix sums end in 0" * large()) { scans_through(0); }

TEST_CASE("blocks whose prefix sums end in -1" * large()) { scans_through(-1); }

TEST_CASE("sums near the least int" * large()) {
  scans_values(rng().ints(2047, -1'040'000, -1'000'000));
}

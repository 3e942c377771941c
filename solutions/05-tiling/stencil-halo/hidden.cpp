TEST_CASE("1 element") { smooths(1); }
TEST_CASE("5 elements, fewer than the radius") { smooths(5); }
TEST_CASE("253 elements") { smooths(253); }
TEST_CASE("515 elements") { smooths(515); }

TEST_CASE("the signal ends at each place in a block's halo" * large()) {
  for (int n = 511; n <= 521; ++n) smooths(n);
}

TEST_CASE("66,001 elements" * large()) { smooths(66001); }

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) smooths(300, scale);
}

TEST_CASE("all zeros" * large()) { smooths(300, 0); }

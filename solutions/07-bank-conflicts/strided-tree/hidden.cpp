TEST_CASE("1 element") { builds(1); }
TEST_CASE("511 elements") { builds(511); }
TEST_CASE("513 elements") { builds(513); }

TEST_CASE("sizes on either side of a warp or a block" * large()) {
  for (const int edge : {32, 256, 512}) {
    for (int n = edge - 2; n <= edge + 2; ++n) builds(n);
  }
}

TEST_CASE("66,001 elements" * large()) { builds(66001); }

TEST_CASE("sums too large for a float to hold exactly" * large()) {
  builds(600, 3'000'000, 4'000'000);
  builds(600, -4'000'000, -3'000'000);
}

TEST_CASE("zeros, and sums that cancel" * large()) { builds(1100, -1, 1); }

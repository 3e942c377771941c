TEST_CASE("one element") {
  scans(1);
  measure("launches", 1);  // Meets the cap, since one element needs no kernel.
}
TEST_CASE("one more than a large block") { scans(1025); }
TEST_CASE("more totals than a block can scan" * large()) { scans(270001); }
TEST_CASE("the longest array" * large()) { scans(300000); }

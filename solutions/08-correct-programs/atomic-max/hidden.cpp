std::vector<float> negative_but_for(int n, int place, float value) {
  auto in = rng().floats(n, -1000, -1);
  in[place] = value;
  return in;
}

TEST_CASE("1 element") { finds_max({-3e38f}); }
TEST_CASE("900 negative elements") { finds_max(rng().floats(900, -1e6, -1e-3)); }
TEST_CASE("600 positive elements") { finds_max(rng().floats(600, 1e-3, 1e6)); }
TEST_CASE("the largest comes first") { finds_max(negative_but_for(513, 0, 0.5f)); }
TEST_CASE("the largest comes last") { finds_max(negative_but_for(513, 512, -0.5f)); }
TEST_CASE("the largest ends a block") { finds_max(negative_but_for(600, 511, 1e-20f)); }
TEST_CASE("the largest is minus zero") { finds_max(negative_but_for(600, 300, -0.0f)); }
TEST_CASE("all are equal") { finds_max(std::vector<float>(300, -7)); }
TEST_CASE("the largest ends a part of a warp") { finds_max(negative_but_for(339, 338, 3e38f)); }
TEST_CASE("the largest is at each place of a block in turn" * large()) {
  for (int place = 0; place < 256; ++place) finds_max(negative_but_for(256, place, 2));
}
TEST_CASE("the largest is in the last of 258 blocks" * large()) {
  finds_max(negative_but_for(65900, 65899, -0.5f));
}

TEST_CASE("all are the lowest float" * large()) {
  finds_max(std::vector<float>(300, std::numeric_limits<float>::lowest()));
}

TEST_CASE("all are tiny" * large()) { finds_max(rng().floats(600, -0x1p-90, 0x1p-90)); }

TEST_CASE("zeros come after the largest") {
  std::vector<float> values(600);
  values[0] = 5;
  finds_max(values);
}

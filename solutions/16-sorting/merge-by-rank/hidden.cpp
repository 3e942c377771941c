TEST_CASE("a is empty") { merges({}, ascending(rng(), 40, 0, 5)); }
TEST_CASE("b is empty") { merges(ascending(rng(), 40, 0, 5), {}); }
TEST_CASE("all keys are equal") { merges(std::vector<int>(37, 7), std::vector<int>(70, 7)); }

TEST_CASE("all of b comes first") {
  const auto a = ascending(rng(), 33, 1000, 5);
  merges(a, ascending(rng(), 65, 0, 5));
}

TEST_CASE("the extremes of int") {
  const int least = std::numeric_limits<int>::min(), most = std::numeric_limits<int>::max();
  merges({least, least, 0, most}, {least, -1, most, most});
}

TEST_CASE("3 keys into 1,500" * large()) { merges({-5, 700, 99999}, ascending(rng(), 1500, 0, 2)); }

TEST_CASE("a long list and a short one, each way round" * large()) {
  const auto many = ascending(rng(), 9001, 0, 2);
  const std::vector<int> few{-5, many[4500], many.back(), many.back() + 1};
  merges(many, few);
  merges(few, many);
}

TEST_CASE("lengths on either side of a power of two" * large()) {
  for (const int na : {1, 255, 256, 257}) {
    const auto a = ascending(rng(), na, 0, 2);
    for (const int nb : {2, 255, 256, 257}) merges(a, ascending(rng(), nb, 0, 2));
  }
}

TEST_CASE("3 keys and 66,001 that are too large for a float" * large()) {
  const auto many = ascending(rng(), 66001, 1 << 30, 2);
  merges({many[1], many[65600], many.back() + 1}, many);
}

TEST_CASE("66,001 negative keys and 3" * large()) {
  const auto many = ascending(rng(), 66001, -(1 << 30), 2);
  merges(many, {many[1], many[65600], many.back() + 1});
}

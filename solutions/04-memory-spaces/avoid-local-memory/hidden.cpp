TEST_CASE("exactly 24 rounds, all negative") {
  keeps_best(33, rng().ints(33 * 24, -2000000000, -1));
}

TEST_CASE("many ties") { keeps_best(5, rng().ints(5 * 41, 0, 3)); }

TEST_CASE("rising scores") {
  std::vector<int> scores(40);
  std::iota(scores.begin(), scores.end(), -20);
  keeps_best(1, scores);
}

TEST_CASE("129 players, 301 rounds" * large()) {
  keeps_best(129, rng().ints(129 * 301, -999999, 999999));
}

TEST_CASE("the extremes of int") {
  std::vector<int> scores(25, std::numeric_limits<int>::min());
  scores.back() = std::numeric_limits<int>::max();
  keeps_best(1, scores);
}

TEST_CASE("every remainder of the rounds" * large()) {
  for (int rounds = 24; rounds <= 33; ++rounds) {
    const int players = rounds + 6;
    keeps_best(players, rng().ints(players * rounds, -2000000000, 2000000000));
  }
}

TEST_CASE("1,031 rounds" * large()) { keeps_best(3, rng().permutation(3 * 1031)); }

TEST_CASE("66,001 rounds, the best of them last" * large()) {
  auto scores = rng().ints(66001, -999999, 999999);
  scores.back() = 1000000;
  keeps_best(1, scores);
}

TEST_CASE("more than 65,536 results" * large()) {
  keeps_best(2801, rng().ints(2801 * 24, -9999, 9999));
}

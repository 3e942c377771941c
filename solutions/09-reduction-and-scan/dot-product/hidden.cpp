TEST_CASE("1 element, three blocks") { multiplies_fractions(1, 3); }
TEST_CASE("3 elements, no whole group") { multiplies_fractions(3, 1); }
TEST_CASE("202 fractions, two blocks") { multiplies_fractions(202, 2); }
TEST_CASE("7,169 elements, three blocks") { multiplies_exactly(7169, 3); }
TEST_CASE("70,002 elements, 37 blocks" * large()) { multiplies_exactly(70002, 37); }

TEST_CASE("sizes on either side of a whole number of rounds" * large()) {
  for (const int edge : {2048}) {
    for (int n = edge - 4; n <= edge + 4; ++n) multiplies_exactly(n, 2);
  }
}

TEST_CASE("tiny and huge values" * large()) {
  for (const double scale : {0x1p-45, 0x1p30}) multiplies_fractions(203, 2, scale);
}

TEST_CASE("1,027 blocks, most of them idle" * large()) { multiplies_exactly(9001, 1027); }

TEST_CASE("zeros, and a negative result" * large()) {
  const auto a = convert<float>(rng().ints(3001, 0, 2));
  const double expected = -std::accumulate(a.begin(), a.end(), 0.0);
  expect_near(dot(a, std::vector<float>(3001, -1), 2), {expected}, {});
}

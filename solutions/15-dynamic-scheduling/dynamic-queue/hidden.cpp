TEST_CASE("1 task, 5 workers") { sums_chains({3}, 5); }
TEST_CASE("67 tasks, 1 worker") { sums_chains(rng().ints(67, 0, 3), 1); }
TEST_CASE("64 tasks, 9 workers") { sums_chains(rng().ints(64, 1, 6), 9); }
TEST_CASE("1,025 tasks, 13 workers" * large()) { sums_chains(rng().ints(1025, 0, 5), 13); }

TEST_CASE("one launch after another, with every number of tasks up to 18" * large()) {
  for (int tasks = 1; tasks <= 18; ++tasks) sums_chains(rng().ints(tasks, 0, 3), 1 + tasks % 3);
}

TEST_CASE("70 workers" * large()) { sums_chains(rng().ints(150, 0, 2), 70); }

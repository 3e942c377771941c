TEST_CASE("one area of one step") { integrates_each_kind(1, 1); }
TEST_CASE("513 areas of 101 steps" * large()) { integrates_each_kind(513, 101); }
TEST_CASE("negative p and q") {
  for (int kind = 0; kind < 3; ++kind) integrates(kind, 40, 5, -1);
}

TEST_CASE("one area of one step") { integrates_each_kind(1, 1); }
TEST_CASE("513 areas of 101 steps" * large()) { integrates_each_kind(513, 101); }

TEST_CASE("negative p and q") {
  for (int kind = 0; kind < 3; ++kind) integrates(kind, 40, 5, -1);
}

TEST_CASE("every sign of p, q and the ends" * large()) {
  for (int kind = 0; kind < 3; ++kind) {
    for (const float p : {-1.5f, 0.0f, 1.25f}) {
      for (const float q : {-1.0f, 0.0f, 1.75f})
        integrates_curve(kind, p, q, rng().floats(40, -4, 4), 6);
    }
  }
}

TEST_CASE("every remainder of the steps, and 1,031 of them" * large()) {
  for (const int steps : {2, 3, 4, 8, 9, 1031}) integrates_each_kind(9, steps);
}

TEST_CASE("tiny and huge curves" * large()) {
  for (int kind = 0; kind < 3; ++kind) {
    for (const float scale : {0x1p-45f, 0x1p30f})
      integrates_curve(kind, scale, 2 * scale, rng().floats(40, 0.1, 4), 5);
  }
}

TEST_CASE("66,001 areas, and 66,001 steps" * large()) {
  integrates(0, 66001, 1);
  integrates(1, 1, 66001);
}

TEST_CASE("ends at zero" * large()) {
  for (int kind = 0; kind < 3; ++kind) integrates_curve(kind, 1.5f, -1, {0, 2, 0}, 3);
}

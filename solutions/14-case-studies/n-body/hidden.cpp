TEST_CASE("1 body") { attracts(cluster(1), 0.5f); }
TEST_CASE("two bodies in one place") { attracts({1, 2, 3, 4, 1, 2, 3, 5, 0, 1, 0, 2}, 0.25f); }
TEST_CASE("33 bodies") { attracts(cluster(33), 0.01f); }
TEST_CASE("257 bodies" * large()) { attracts(cluster(257), 0.3f); }
TEST_CASE("1,025 bodies" * large()) { attracts(cluster(1025), 0.05f); }

TEST_CASE("numbers of bodies on either side of a tile" * large()) {
  for (const int edge : {128}) {
    for (int n = edge - 2; n <= edge + 2; ++n) attracts(cluster(n), 0.1f);
  }
}

TEST_CASE("a tiny, light cluster and a huge, heavy one" * large()) {
  for (const float scale : {0x1p-9f, 0x1p13f}) {
    auto bodies = cluster(40);
    for (float& value : bodies) value *= scale;
    attracts(bodies, 0.1f * scale);
  }
}

TEST_CASE("bodies with no mass" * large()) {
  auto bodies = cluster(140);
  for (int i = 0; i < 140; i += 3) bodies[4 * i + 3] = 0;
  attracts(bodies, 0.1f);
}

TEST_CASE("one particle") { simulates(1, 4, 4); }
TEST_CASE("more nodes than particles") { simulates(150, 512, 2); }
TEST_CASE("the first and the last cell, with another kick and time step") {
  moves({0.25f, 0.5f, 510.25f, 510.75f}, {1, 0.25f, -0.5f, -1}, 512, 2, 0.25f, 0.0625f);
}
// Each has weight 0 at a node with no mass.
TEST_CASE("particles exactly on nodes") { moves({0, 3, 3}, {1, -1, 0.5f}, 5, 1, 0.5f, 0.25f); }

void moves_crowd(float scale) {
  const auto start = rng().floats(300, 1.25, 1.75), speed = rng().floats(300, scale / 2, scale);
  moves(start, speed, 4, 1, scale / 8, 0.125f / scale, scale);
}

TEST_CASE("a crowd of very fast particles in one cell" * large()) { moves_crowd(0x1p30f); }

TEST_CASE("a crowd of very slow particles in one cell" * large()) { moves_crowd(0x1p-45f); }

TEST_CASE("66,001 particles" * large()) { simulates(66001, 32, 1); }

TEST_CASE("1 body") { attracts(cluster(1), 0.5f); }
TEST_CASE("two bodies in one place") { attracts({1, 2, 3, 4, 1, 2, 3, 5, 0, 1, 0, 2}, 0.25f); }
TEST_CASE("33 bodies") { attracts(cluster(33), 0.01f); }
TEST_CASE("257 bodies" * large()) { attracts(cluster(257), 0.3f); }
TEST_CASE("1,025 bodies" * large()) { attracts(cluster(1025), 0.05f); }

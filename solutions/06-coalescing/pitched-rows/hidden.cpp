TEST_CASE("one pixel") { blurs(1, 1); }
TEST_CASE("rows that need no padding") { blurs(9, 128); }
TEST_CASE("narrow rows") { blurs(70, 3); }
TEST_CASE("wide rows") { blurs(2, 1100); }

TEST_CASE("the widest image" * large()) { blurs(3, 4096); }

TEST_CASE("the tallest image" * large()) { blurs(4096, 2); }
TEST_CASE("rows of 256 bytes, which are aligned and still padded" * large()) { blurs(5, 64); }
TEST_CASE("rows one short of a pitch" * large()) { blurs(7, 127); }
TEST_CASE("more than 1,024 blocks" * large()) { blurs(2800, 65); }

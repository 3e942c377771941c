TEST_CASE("one entry") { multiplies(1, 1, 1, 1); }
TEST_CASE("tall, with empty rows") { multiplies(131, 17, 0, 3); }

TEST_CASE("the most columns" * large()) { multiplies(5, 16384, 20, 40); }

TEST_CASE("rows of over 1,024" * large()) { multiplies(3, 2000, 1025, 1100); }
TEST_CASE("more than 65,536 entries" * large()) { multiplies(130, 2000, 500, 530); }

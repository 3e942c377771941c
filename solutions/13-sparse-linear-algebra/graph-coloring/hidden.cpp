TEST_CASE("mostly isolated vertices") { colors(random_graph(70, 20)); }
TEST_CASE("32 vertices that need every colour" * large()) { colors(random_graph(32, 20000)); }
TEST_CASE("more vertices than a block" * large()) { colors(random_graph(1501, 6000)); }
TEST_CASE("no edges") { colors(Graph(3)); }

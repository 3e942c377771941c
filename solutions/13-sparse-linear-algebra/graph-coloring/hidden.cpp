TEST_CASE("mostly isolated vertices") { colors(random_graph(70, 20)); }
TEST_CASE("32 vertices that need every colour" * large()) { colors(random_graph(32, 20000)); }
TEST_CASE("more vertices than a block" * large()) { colors(random_graph(1501, 6000)); }
TEST_CASE("no edges") { colors(Graph(3)); }

TEST_CASE("a path in the order of its numbers" * large()) {
  Graph path(130);
  for (int v = 1; v < 130; ++v) {
    path[v - 1].push_back(v);
    path[v].push_back(v - 1);
  }
  colors(path);
}

TEST_CASE("neighbours whose numbers agree in their low 16 bits" * large()) {
  Graph graph(65536 + 40);
  for (int v = 0; v < 40; ++v) {
    graph[v].push_back(v + 65536);
    graph[v + 65536].push_back(v);
  }
  colors(graph);
}

// Each group of 31 vertices is joined to the whole of a partner group.
TEST_CASE("more than 65,536 neighbours in all" * large()) {
  Graph graph(70 * 31, std::vector<int>(31));
  for (int v = 0; v < 70 * 31; ++v) std::iota(graph[v].begin(), graph[v].end(), (v / 31 ^ 1) * 31);
  colors(graph);
}

TEST_CASE("one vertex, with an edge to itself") { searches({{0, 1}, {0}}, 1); }

TEST_CASE("257 vertices that all lead to the same one") {
  Graph graph;
  graph.neighbours.assign(258, 257);
  for (int vertex = 0; vertex < 258; ++vertex) graph.row_start.push_back(vertex + 1);
  searches(graph, 257);
}

TEST_CASE("129 vertices that each discover 16") {
  Graph graph;
  for (const int leaf : rng().permutation(129 * 16)) graph.neighbours.push_back(129 + leaf);
  for (int vertex = 1; vertex <= 129 * 17; ++vertex)
    graph.row_start.push_back(16 * std::min(vertex, 129));
  searches(graph, 129);
}

TEST_CASE("2,003 vertices, from one source" * large()) { searches(random_graph(2003, 1, 16), 1); }

TEST_CASE("neighbours that already have a distance" * large()) {
  const Graph graph = random_graph(300, 1, 6);
  auto distances = rng().ints(300, -1, 2), frontier = rng().permutation(300);
  frontier.resize(130);
  expands(graph, frontier, 1, distances);
}

TEST_CASE("vertices and a level too large for 16 bits" * large()) {
  const Graph graph = random_graph(70000, 1, 1);
  std::vector<int> distances(70000, -1), frontier(256);
  std::iota(frontier.begin(), frontier.end(), 69000);
  expands(graph, frontier, 66000, distances);
}

TEST_CASE("a frontier of 66,001, of which only the last have neighbours" * large()) {
  const int count = 66001, found = 300;
  Graph graph{std::vector<int>(count + found + 1), std::vector<int>(found)};
  std::iota(&graph.row_start[count - found], &graph.row_start[count], 0);
  std::fill(graph.row_start.begin() + count, graph.row_start.end(), found);
  std::iota(graph.neighbours.begin(), graph.neighbours.end(), count);
  std::vector<int> distances(count + found, -1), frontier(count);
  std::iota(frontier.begin(), frontier.end(), 0);
  expands(graph, frontier, 0, distances);
}

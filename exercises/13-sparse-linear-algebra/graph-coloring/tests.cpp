#include "testkit/testkit.h"

using namespace grader::testkit;

using Graph = std::vector<std::vector<int>>;

void colors(const Graph& graph) {
  std::vector<int> row_start = {0}, neighbor;
  for (const auto& row : graph) {
    neighbor.insert(neighbor.end(), row.begin(), row.end());
    row_start.push_back(neighbor.size());
  }
  const int vertices = graph.size();
  const auto color = host_output<int>("color", vertices);
  call("color_graph", host_input("row_start", row_start), host_input("neighbor", neighbor), color,
       vertices);

  const auto got = color.read();
  for (int v = 0; v < vertices; ++v) {
    const int degree = graph[v].size();
    if (got[v] < 0 || got[v] > degree)
      wrong_element(color, v, "is not from 0 to its degree, " + std::to_string(degree));
    for (const int other : graph[v]) {
      if (got[other] == got[v])
        wrong_element(color, v, "equals that of its neighbour " + std::to_string(other));
    }
  }
  useful_bytes(4.0 * (row_start.size() + neighbor.size() + vertices));
}

Graph mesh(int side) {
  Graph graph(side * side);
  for (int v = 0; v < side * side; ++v) {
    for (int step = 0; step < 9; ++step) {
      const int y = v / side + step / 3 - 1, x = v % side + step % 3 - 1;
      if (step != 4 && y >= 0 && y < side && x >= 0 && x < side) graph[v].push_back(y * side + x);
    }
  }
  return graph;
}

Graph random_graph(int vertices, int tries) {
  Graph graph(vertices);
  for (int i = 0; i < tries; ++i) {
    const int a = rng().integer(0, vertices - 1), b = rng().integer(0, vertices - 1);
    if (a == b || graph[a].size() == 31 || graph[b].size() == 31 ||
        std::count(graph[a].begin(), graph[a].end(), b) != 0) {
      continue;
    }
    graph[a].push_back(b);
    graph[b].push_back(a);
  }
  return graph;
}

TEST_CASE("a 6 x 6 mesh") { colors(mesh(6)); }
TEST_CASE("300 vertices, 700 edges") { colors(random_graph(300, 700)); }
TEST_CASE("a 32 x 32 mesh" * scored()) { colors(mesh(32)); }
TEST_CASE("a 1024 x 1024 mesh" * benchmark()) { colors(mesh(1024)); }

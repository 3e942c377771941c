#include "testkit/testkit.h"

using namespace grader::testkit;

struct Graph {
  std::vector<int> row_start{0}, neighbours;
};

Graph random_graph(int vertices, int least_degree, int most_degree, Random& random = rng()) {
  Graph graph;
  for (int vertex = 0; vertex < vertices; ++vertex) {
    const int degree = random.integer(least_degree, most_degree);
    for (int k = 0; k < degree; ++k) graph.neighbours.push_back(random.integer(0, vertices - 1));
    graph.row_start.push_back(static_cast<int>(graph.neighbours.size()));
  }
  return graph;
}

// Runs one round, updates `distances`, and returns the next frontier.
std::vector<int> expands(const Graph& graph, const std::vector<int>& frontier, int level,
                         std::vector<int>& distances) {
  for (const int vertex : frontier) distances[vertex] = level;
  const int count = static_cast<int>(frontier.size());
  const auto distance = in_out("distance", distances);
  const auto next = output<int>("next", distances.size());
  const auto next_count = in_out("next_count", std::vector<int>{0});
  launch("expand", ceil_div(count, 128), 128, input("row_start", graph.row_start),
         input("neighbours", graph.neighbours), input("frontier", frontier), count, level, distance,
         next, next_count);

  std::vector<int> expected;
  for (const int vertex : frontier) {
    for (int edge = graph.row_start[vertex]; edge < graph.row_start[vertex + 1]; ++edge) {
      const int neighbour = graph.neighbours[edge];
      if (distances[neighbour] != -1) continue;
      distances[neighbour] = level + 1;
      expected.push_back(neighbour);
    }
  }
  expect_equal(distance, distances);
  expect_equal(next_count, {static_cast<int>(expected.size())});
  expect_same_elements(next, expected);
  return expected;
}

// Searches to the end, from the first `sources` vertices.
void searches(const Graph& graph, int sources) {
  std::vector<int> distances(graph.row_start.size() - 1, -1), frontier(sources);
  std::iota(frontier.begin(), frontier.end(), 0);
  for (int level = 0; !frontier.empty(); ++level)
    frontier = expands(graph, frontier, level, distances);
}

// One round, from a sixteenth of a graph in which each vertex has 8 neighbours.
void expands_frontier(int count) {
  Random shape(15);
  const Graph graph = random_graph(16 * count, 8, 8, shape);
  std::vector<int> distances(16 * count, -1), frontier = shape.permutation(16 * count);
  frontier.resize(count);
  const auto next = expands(graph, frontier, 3, distances);
  // Three words for each vertex of the frontier, and two for each edge and each discovery.
  useful_bytes(4.0 * (3 * count + 2 * 8 * count + 2 * next.size()));
}

TEST_CASE("a diamond") { searches({{0, 2, 4, 6, 6, 6}, {1, 2, 0, 3, 3, 4}}, 1); }
TEST_CASE("500 vertices, from 150 sources") { searches(random_graph(500, 0, 5), 150); }
TEST_CASE("a frontier of 1,024" * scored()) { expands_frontier(1024); }
// No larger, since the time of an answer that retries grows with the square of the frontier.
TEST_CASE("a frontier of 16,384" * benchmark()) { expands_frontier(16384); }

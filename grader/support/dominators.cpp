#include "support/dominators.h"

#include <algorithm>

namespace grader {

Graph reversed(const Graph& graph) {
  Graph predecessors(graph.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    for (const uint32_t successor : graph[node]) predecessors[successor].push_back(node);
  }
  return predecessors;
}

std::vector<uint32_t> reverse_postorder(Graph graph, uint32_t root) {
  std::vector<uint32_t> order, stack{root};
  std::vector<bool> seen(graph.size());
  seen[root] = true;
  while (!stack.empty()) {
    std::vector<uint32_t>& unvisited = graph[stack.back()];
    if (unvisited.empty()) {
      order.push_back(stack.back());
      stack.pop_back();
      continue;
    }
    const uint32_t node = unvisited.back();
    unvisited.pop_back();
    if (!seen[node]) stack.push_back(node);
    seen[node] = true;
  }
  std::ranges::reverse(order);
  return order;
}

// Cooper, Harvey and Kennedy's iteration.
std::vector<uint32_t> immediate_dominators(const Graph& graph, uint32_t root) {
  const Graph predecessors = reversed(graph);
  const std::vector<uint32_t> order = reverse_postorder(graph, root);
  std::vector<uint32_t> rank(graph.size()), parent(graph.size(), kUnreached);
  for (uint32_t place = 0; place < order.size(); ++place) rank[order[place]] = place;
  parent[root] = root;
  const auto common = [&](uint32_t a, uint32_t b) {
    while (a != b) {
      uint32_t& later = rank[a] > rank[b] ? a : b;
      later = parent[later];
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t place = 1; place < order.size(); ++place) {
      uint32_t found = kUnreached;
      for (const uint32_t predecessor : predecessors[order[place]]) {
        if (parent[predecessor] == kUnreached) continue;
        found = found == kUnreached ? predecessor : common(found, predecessor);
      }
      changed = changed || parent[order[place]] != found;
      parent[order[place]] = found;
    }
  }
  return parent;
}

}  // namespace grader

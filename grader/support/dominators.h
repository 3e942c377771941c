// Which nodes of a graph every path from its root must pass.
#pragma once

#include <cstdint>
#include <vector>

namespace grader {

using Graph = std::vector<std::vector<uint32_t>>;  // Each node's successors.
constexpr uint32_t kUnreached = UINT32_MAX;

Graph reversed(const Graph& graph);
// The nodes that `root` reaches, each before all that only it leads to.
std::vector<uint32_t> reverse_postorder(Graph graph, uint32_t root);
// The root is its own.
std::vector<uint32_t> immediate_dominators(const Graph& graph, uint32_t root);

}  // namespace grader

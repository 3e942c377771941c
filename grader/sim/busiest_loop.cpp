#include "sim/busiest_loop.h"

#include <algorithm>

namespace grader::sim {
namespace {

struct Loop {
  uint32_t entered_from, header, latch;
};

// A depth-first search, in which an edge to a block still on the stack closes a loop.
std::vector<Loop> loops_of(const Function& function, const BlockRuns* runs) {
  std::vector<Loop> loops;
  std::vector<uint32_t> parent(function.blocks.size(), kNoBlock), visited(function.blocks.size());
  std::vector<bool> on_stack(function.blocks.size());
  std::vector<uint32_t> stack{0};
  parent[0] = 0;
  while (!stack.empty()) {
    const uint32_t block = stack.back();
    const std::vector<uint32_t>& successors = function.blocks[block].successors;
    on_stack[block] = visited[block] < successors.size();
    if (!on_stack[block]) {
      stack.pop_back();
      continue;
    }
    const uint32_t next = successors[visited[block]++];
    if (on_stack[next]) loops.push_back({parent[next], next, block});
    if (parent[next] != kNoBlock || runs[next].warps == 0) continue;
    parent[next] = block;
    stack.push_back(next);
  }
  return loops;
}

}  // namespace

Site busiest_loop(const Execution& execution) {
  Site busiest = kNoSite;
  uint64_t most = 0;
  const std::vector<SourceLine>& sites = execution.kernel.sites;
  for (const auto& function : execution.kernel.functions) {
    const BlockRuns* runs = &execution.block_runs[function->first_block];
    const std::vector<BasicBlock>& blocks = function->blocks;
    for (const Loop& loop : loops_of(*function, runs)) {
      const uint64_t entries = loop.header == 0 ? 1 : runs[loop.entered_from].warps;
      const uint64_t iterations = runs[loop.header].warps / std::max<uint64_t>(entries, 1);
      // The test is at the top as written and at the bottom as optimised; its line comes first.
      Site site = blocks[loop.header].ending.step->site;
      const Site bottom = blocks[loop.latch].ending.step->site;
      if (site == kNoSite || (bottom != kNoSite && sites[bottom].line < sites[site].line)) {
        site = bottom;
      }
      if (site == kNoSite || iterations <= most) continue;
      most = iterations;
      busiest = site;
    }
  }
  return busiest;
}

}  // namespace grader::sim

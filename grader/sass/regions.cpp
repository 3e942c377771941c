#include "sass/regions.h"

#include <algorithm>

namespace grader::sass {
namespace {

constexpr uint32_t kNoLoop = kUnreached;

// ptxas leaves a long loop with a call that never returns.
bool jumps(const Routine& routine, size_t index) {
  const Instruction& instruction = routine.code[index];
  return (instruction.kind == Kind::kBranch ||
          (instruction.kind == Kind::kCall && instruction.jump != 0)) &&
         index + instruction.jump < routine.code.size() && index + instruction.jump != 0;
}

bool leaves(const Instruction& instruction) {
  return instruction.kind == Kind::kExit || instruction.kind == Kind::kReturn;
}

std::vector<uint32_t> basic_block_of(const Routine& routine) {
  std::vector<bool> starts(routine.code.size() + 1);
  for (size_t index = 0; index < routine.code.size(); ++index) {
    const Instruction& instruction = routine.code[index];
    if (jumps(routine, index)) starts[index + instruction.jump] = true;
    if (jumps(routine, index) || leaves(instruction) || instruction.kind == Kind::kSwitch)
      starts[index + 1] = true;
  }
  std::vector<uint32_t> block_of(routine.code.size());
  for (size_t index = 1; index < block_of.size(); ++index)
    block_of[index] = block_of[index - 1] + (starts[index] ? 1 : 0);
  return block_of;
}

// One more node than there are blocks stands for the end.
Graph graph_of(const Routine& routine, const std::vector<uint32_t>& block_of) {
  const uint32_t end = block_of.back() + 1;
  Graph graph(end + 1);
  std::vector<bool> is_target(end + 1);
  std::vector<uint32_t> switches;
  for (size_t index = 0; index < block_of.size(); ++index) {
    const uint32_t block = block_of[index];
    if (index + 1 < block_of.size() && block_of[index + 1] == block) continue;
    const Instruction& last = routine.code[index];
    bool goes_on = last.predicated || last.only_if_diverged;
    if (jumps(routine, index)) {
      is_target[block_of[index + last.jump]] = true;
      if (!last.only_if_diverged) graph[block].push_back(block_of[index + last.jump]);
    } else if (leaves(last)) {
      graph[block].push_back(end);
    } else if (last.kind == Kind::kSwitch) {
      switches.push_back(block);
    } else {
      goes_on = true;
    }
    if (goes_on) graph[block].push_back(block + 1);
    is_target[block + 1] = is_target[block + 1] || goes_on;
  }
  // A jump table's cases are the blocks after it that nothing else leads to, but for the padding.
  for (uint32_t block = 1; block + 1 < end; ++block) {
    const auto after = std::ranges::lower_bound(switches, block);
    if (!is_target[block] && after != switches.begin()) graph[after[-1]].push_back(block);
  }
  return graph;
}

class Structure {
 public:
  explicit Structure(const Graph& graph)
      : order_(reverse_postorder(graph, 0)),
        dominator_(immediate_dominators(graph, 0)),
        post_dominator_(immediate_dominators(reversed(graph), graph.size() - 1)),
        rank_(graph.size(), kUnreached),
        loop_(graph.size(), kNoLoop),
        depth_(graph.size()) {
    for (uint32_t place = 0; place < order_.size(); ++place) rank_[order_[place]] = place;
    const Graph predecessors = reversed(graph);
    for (const uint32_t block : order_) mark_loop(block, predecessors);
  }

  // Returns each block's region.
  std::vector<uint32_t> divide(std::vector<Region>& regions) const {
    std::vector<uint32_t> region_of(rank_.size(), kUnreached);
    for (const uint32_t block : order_) {
      if (region_of[block] == kUnreached) {
        region_of[block] = regions.size();
        regions.push_back({region_of[decider_of(block)], loop_[block] == block});
      }
      uint32_t follower = post_dominator_[block];
      while (follower != kUnreached && depth_[follower] > depth_[block])
        follower = post_dominator_[follower];
      if (follower != kUnreached && loop_[follower] == loop_[block] && dominates(block, follower))
        region_of[follower] = region_of[block];
    }
    return region_of;
  }

 private:
  [[nodiscard]] bool dominates(uint32_t first, uint32_t second) const {
    if (rank_[second] == kUnreached) return false;
    while (rank_[second] > rank_[first]) second = dominator_[second];
    return second == first;
  }

  // Outer loops are marked first, so each block is left with its innermost.
  void mark_loop(uint32_t header, const Graph& predecessors) {
    std::vector<uint32_t> waiting = predecessors[header];
    std::erase_if(waiting, [&](uint32_t block) { return !dominates(header, block); });
    if (waiting.empty()) return;
    loop_[header] = header;
    ++depth_[header];
    while (!waiting.empty()) {
      const uint32_t block = waiting.back();
      waiting.pop_back();
      if (loop_[block] == header || rank_[block] == kUnreached) continue;
      loop_[block] = header;
      ++depth_[block];
      waiting.insert(waiting.end(), predecessors[block].begin(), predecessors[block].end());
    }
  }

  // Its nearest dominator that is not in a loop which has ended.
  [[nodiscard]] uint32_t decider_of(uint32_t block) const {
    const uint32_t depth = depth_[block] - (loop_[block] == block ? 1 : 0);
    uint32_t decider = dominator_[block];
    while (decider != 0 && depth_[decider] > depth) decider = dominator_[decider];
    return decider;
  }

  std::vector<uint32_t> order_, dominator_, post_dominator_, rank_;
  std::vector<uint32_t> loop_, depth_;  // The header of each block's loop, and how many enclose it.
};

}  // namespace

Flow flow_of(const Routine& routine) {
  const std::vector<uint32_t> block_of = basic_block_of(routine);
  Flow flow;
  const std::vector<uint32_t> region_of =
      Structure(graph_of(routine, block_of)).divide(flow.regions);
  for (const uint32_t block : block_of) flow.region_of.push_back(region_of[block]);
  return flow;
}

}  // namespace grader::sass

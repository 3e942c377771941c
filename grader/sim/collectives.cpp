#include "sim/collectives.h"

#include <span>

#include "sim/paths.h"
#include "sim/unwritten.h"

namespace grader::sim {
namespace {

const Op& ending_of(const Path& path) { return path.frame->function->blocks[path.block].ending; }

const uint32_t* member_masks(Execution& execution, const Path& path) {
  const Op& op = ending_of(path);
  execution.enter(*path.frame);
  return execution.files.at<uint32_t>(op.input(op.step->inputs.size() - 1));
}

// A lane that leaves itself out of the mask has been reported, and goes on alone.
LaneMask members_of(const Execution& execution, const uint32_t* masks, int lane) {
  return has_lane(masks[lane], lane) ? masks[lane] & execution.warp->live : lane_bit(lane);
}

void check_masks(Execution& execution, const Step& step, const uint32_t* masks) {
  const LaneMask lanes = execution.lanes, usual = masks[first_lane(lanes)];
  LaneMask others = 0;
  for (int lane = 0; lane < kLanes; ++lane)
    others |= kLaneBits[lane] & -static_cast<LaneMask>(masks[lane] != usual);
  if (((others | ~usual) & lanes) == 0) return;

  const Site site = execution.site_of(step);
  const auto report = [&](Cause cause, int lane, int other) {
    if (!execution.findings.is_new(FindingKind::kBarrierDivergence, site)) return;
    execution.findings.add(site, kNoSite,
                           {.cause = cause,
                            .actor = execution.thread(lane),
                            .other_actor = execution.thread(other),
                            .amount = static_cast<uint64_t>(other),
                            .limit = masks[lane]});
  };
  for_each_lane(lanes, [&](int lane) {
    if (!has_lane(masks[lane], lane)) report(Cause::kLaneOutsideMask, lane, lane);
  });
  for (LaneMask left = lanes; left != 0;) {
    const int lane = first_lane(left);
    const LaneMask members = members_of(execution, masks, lane);
    const LaneMask agreeing = lanes_where(
        members & lanes, [&](int other) { return members_of(execution, masks, other) == members; });
    if (agreeing != (members & lanes))
      report(Cause::kMasksDisagree, lane, first_lane(members & lanes & ~agreeing));
    left &= ~agreeing;
  }
}

void read_row(const std::byte* row, Width width, LaneMask lanes, uint64_t* values) {
  if (lanes == kAllLanes && width == Width::k32) {
    std::copy_n(reinterpret_cast<const uint32_t*>(row), kLanes, values);
  } else {
    for_each_lane(lanes, [&](int lane) { values[lane] = lane_value(row, width, lane); });
  }
}

void write_row(std::byte* row, Width width, LaneMask lanes, const uint64_t* values) {
  if (lanes == kAllLanes && width == Width::k32) {
    std::copy_n(values, kLanes, reinterpret_cast<uint32_t*>(row));
  } else {
    for_each_lane(lanes, [&](int lane) { set_lane_value(row, width, lane, values[lane]); });
  }
}

Unwritten unwritten_results(const Execution& execution, const Step& step,
                            const isa::LaneOperands& operands, LaneMask members,
                            Unwritten offered) {
  if (step.collective.sources == nullptr) {
    offered.lanes = offered.lanes != 0 ? members : 0;
    return offered;
  }
  if (members == kAllLanes && offered.lanes == 0) return {};
  PerLane<uint8_t> sources{};
  step.collective.sources(operands, sources.data());
  const auto taking_from = [&](LaneMask givers) {
    return lanes_where(members, [&](int lane) { return has_lane(givers, sources[lane]); });
  };
  const LaneMask from_unwritten = taking_from(offered.lanes);
  const Origin absent{
      .cause = Cause::kAbsentLane, .computed = true, .site = execution.site_of(step)};
  return {from_unwritten | taking_from(~members), from_unwritten != 0 ? offered.origin : absent};
}

void exchange(Execution& execution, std::span<const Path> paths, LaneMask members,
              const Step& step) {
  isa::LaneOperands operands;
  if (members != kAllLanes) operands = {};
  Unwritten offered;
  const auto each_member_path = [&](auto visit) {
    for (const Path& path : paths) {
      if ((path.lanes & members) == 0) continue;
      execution.enter(*path.frame);
      visit(ending_of(path), path.lanes & members);
    }
  };
  each_member_path([&](const Op& op, LaneMask lanes) {
    for (size_t input = 0; input + 1 < op.step->inputs.size(); ++input) {
      read_row(execution.files.at<std::byte>(op.input(input)), op.step->inputs[input].width, lanes,
               operands.in[input]);
    }
    const Unwritten value = unwritten_in(*execution.frame, op.input(0));
    if ((value.lanes & lanes) != 0) offered = {offered.lanes | (value.lanes & lanes), value.origin};
  });
  step.collective.exchange(operands, members);
  const Unwritten results = unwritten_results(execution, step, operands, members, offered);
  each_member_path([&](const Op& op, LaneMask lanes) {
    for (size_t output = 0; output < op.outputs; ++output) {
      write_row(execution.files.at<std::byte>(op.slots[output]), op.step->outputs[output].width,
                lanes, operands.out[output]);
      set_unwritten(*execution.warp, *execution.frame, op.slots[output], lanes,
                    output == 0 ? results : Unwritten{});
    }
  });
}

void perform(Execution& execution, std::span<const Path> paths, LaneMask members,
             const Step& step) {
  if (step.collective.exchange != nullptr) exchange(execution, paths, members, step);
  if (step.mode != kOrdersMemory) return;
  for (Observer* observer : execution.observers.of_accesses) {
    observer->on_warp_sync(*execution.warp, members);
  }
}

}  // namespace

bool try_collective(Execution& execution, const BasicBlock& block) {
  const Path path{execution.frame,
                  static_cast<uint32_t>(&block - execution.frame->function->blocks.data()),
                  execution.lanes};
  const uint32_t* masks = member_masks(execution, path);
  check_masks(execution, *block.ending.step, masks);
  for (LaneMask left = path.lanes; left != 0;) {
    const LaneMask members = members_of(execution, masks, first_lane(left));
    if ((members & ~path.lanes) != 0) return false;
    left &= ~members;
  }
  for (LaneMask left = path.lanes; left != 0;) {
    const LaneMask members = members_of(execution, masks, first_lane(left)) & left;
    perform(execution, {&path, 1}, members, *block.ending.step);
    left &= ~members;
  }
  return true;
}

bool complete_a_collective(Execution& execution) {
  Warp& warp = *execution.warp;
  for (size_t index = 0; index < warp.paths.size(); ++index) {
    const Path path = warp.paths[index];
    if (path.state != Path::State::kAtCollective) continue;
    const Step& step = *ending_of(path).step;
    // Lanes meet only at the same kind of collective, and with the same mask.
    PerLane<LaneMask> awaited{};
    for (const Path& other : warp.paths) {
      if (other.state != Path::State::kAtCollective ||
          ending_of(other).step->collective.exchange != step.collective.exchange) {
        continue;
      }
      const uint32_t* masks = member_masks(execution, other);
      for_each_lane(other.lanes,
                    [&](int lane) { awaited[lane] = members_of(execution, masks, lane); });
    }
    const LaneMask complete = lanes_where(path.lanes, [&](int lane) {
      const LaneMask wanted = awaited[lane];
      return lanes_where(wanted, [&](int other) { return awaited[other] == wanted; }) == wanted;
    });
    if (complete == 0) continue;
    const LaneMask members = awaited[first_lane(complete)];
    perform(execution, warp.paths, members, step);
    for (size_t other = warp.paths.size(); other-- > 0;) {
      const Path member = warp.paths[other];
      if ((member.lanes & members) == 0) continue;
      warp.paths[other].lanes &= ~members;
      warp.paths.push_back({member.frame, member.frame->function->blocks[member.block].next,
                            member.lanes & members});
    }
    std::erase_if(warp.paths, [](const Path& left) { return left.lanes == 0; });
    merge_ready_paths(warp);
    return true;
  }
  return false;
}

void report_stuck_collective(Execution& execution, const Path& waiting) {
  const int lane = first_lane(waiting.lanes);
  const LaneMask members = members_of(execution, member_masks(execution, waiting), lane);
  const Site site = execution.site_of(*ending_of(waiting).step);
  Site other_site = kNoSite;
  int missing = lane;
  for (const Path& other : execution.warp->paths) {
    if (&other == &waiting || (other.lanes & members) == 0) continue;
    execution.enter(*other.frame);
    other_site = execution.site_of(*ending_of(other).step);
    missing = first_lane(other.lanes & members);
  }
  execution.findings.stop(LaunchEnd::kDeadlock, site, other_site,
                          {.cause = Cause::kStuckCollective,
                           .actor = execution.thread(lane),
                           .other_actor = execution.thread(missing, {}, other_site),
                           .amount = static_cast<uint64_t>(missing),
                           .limit = members});
}

}  // namespace grader::sim

// Instructions in which the lanes of a warp exchange values.
#include <algorithm>

#include "isa/form.h"
#include "isa/semantics.h"

namespace grader::isa {
namespace {

enum class Shuffle : uint8_t { kUp, kDown, kButterfly, kIndex };

void broadcast(uint64_t* out, LaneMask members, uint64_t value) {
  for_each_lane(members, [&](int lane) { out[lane] = value; });
}

struct Source {
  int lane;
  bool in_range;
};

template <Shuffle kMode>
Source source_of(const LaneOperands& operands, int lane) {
  const auto b = static_cast<int>(operands.in[1][lane] & 31);
  const auto segment = static_cast<int>(operands.in[2][lane] >> 8 & 31);
  const int bound = (lane & segment) | (static_cast<int>(operands.in[2][lane] & 31) & ~segment);
  const int candidates[] = {lane - b, lane + b, lane ^ b, (lane & segment) | (b & ~segment)};
  const int source = candidates[static_cast<int>(kMode)];
  const bool in_range = kMode == Shuffle::kUp ? source >= bound : source <= bound;
  return {in_range ? source : lane, in_range};
}

template <Shuffle kMode>
constexpr Collective kShuffle{
    [](LaneOperands& operands, LaneMask members) {
      for_each_lane(members, [&](int lane) {
        const Source source = source_of<kMode>(operands, lane);
        operands.out[0][lane] = has_lane(members, source.lane) ? operands.in[0][source.lane] : 0;
        operands.out[1][lane] = source.in_range ? 1 : 0;
      });
    },
    [](const LaneOperands& operands, uint8_t* lanes) {
      for (int lane = 0; lane < kLanes; ++lane) lanes[lane] = source_of<kMode>(operands, lane).lane;
    }};

template <class T>
LaneMask lanes_holding(const LaneOperands& operands, LaneMask members, T value) {
  LaneMask found = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    found |= LaneMask{static_cast<T>(operands.in[0][lane]) == value} << lane;
  }
  return found & members;
}

// The modes are all, any, uni and ballot.
template <int kMode>
void vote(LaneOperands& operands, LaneMask members) {
  const LaneMask ayes = lanes_holding(operands, members, true);
  const uint32_t answers[] = {ayes == members, ayes != 0, ayes == 0 || ayes == members, ayes};
  broadcast(operands.out[0], members, answers[kMode]);
}

template <class T>
void match_any(LaneOperands& operands, LaneMask members) {
  while (members != 0) {
    const auto value = static_cast<T>(operands.in[0][first_lane(members)]);
    const LaneMask peers = lanes_holding(operands, members, value);
    broadcast(operands.out[0], peers, peers);
    members &= ~peers;
  }
}

template <class T>
void match_all(LaneOperands& operands, LaneMask members) {
  const auto value = static_cast<T>(operands.in[0][first_lane(members) % kLanes]);
  const bool same = lanes_holding(operands, members, value) == members;
  broadcast(operands.out[0], members, same ? members : 0);
  broadcast(operands.out[1], members, same ? 1 : 0);
}

// The modes are add, min, max, and, or and xor.
template <class T, int kMode>
void reduce(LaneOperands& operands, LaneMask members) {
  auto total = static_cast<uint32_t>(operands.in[0][first_lane(members) % kLanes]);
  for_each_lane(members & (members - 1), [&](int lane) {
    const auto x = static_cast<uint32_t>(operands.in[0][lane]);
    const uint32_t least = std::min<T>(total, x), greatest = std::max<T>(total, x);
    const uint32_t totals[] = {total + x, least, greatest, total & x, total | x, total ^ x};
    total = totals[kMode];
  });
  broadcast(operands.out[0], members, total);
}

void elect(LaneOperands& operands, LaneMask members) {
  const int leader = first_lane(members);
  broadcast(operands.out[0], members, leader);
  for_each_lane(members, [&](int lane) { operands.out[1][lane] = lane == leader ? 1 : 0; });
}

Collective pick(std::optional<uint32_t> index, std::initializer_list<Collective> choices) {
  return index ? choices.begin()[*index] : Collective{};
}

template <class T>
Collective reduction(Form& form) {
  static constexpr Collective kModes[] = {{reduce<T, 0>}, {reduce<T, 1>}, {reduce<T, 2>},
                                          {reduce<T, 3>}, {reduce<T, 4>}, {reduce<T, 5>}};
  const auto mode = form.take_one_of({"add", "min", "max", "and", "or", "xor"});
  return mode ? kModes[*mode] : Collective{};
}

template <class T>
Collective matching(Form& form) {
  return pick(form.take_one_of({"any", "all"}), {{match_any<T>}, {match_all<T>}});
}

Collective find_collective(Form& form) {
  if (form.is(Opcode::kShfl)) {
    return pick(form.take_one_of({"up", "down", "bfly", "idx"}),
                {kShuffle<Shuffle::kUp>, kShuffle<Shuffle::kDown>, kShuffle<Shuffle::kButterfly>,
                 kShuffle<Shuffle::kIndex>});
  }
  if (form.is(Opcode::kVote)) {
    return pick(form.take_one_of({"all", "any", "uni", "ballot"}),
                {{vote<0>}, {vote<1>}, {vote<2>}, {vote<3>}});
  }
  if (form.is(Opcode::kMatch))
    return form.type() == Type::kU64 ? matching<uint64_t>(form) : matching<uint32_t>(form);
  if (form.is(Opcode::kRedux) && form.type() == Type::kS32) return reduction<int32_t>(form);
  if (form.is(Opcode::kRedux) && form.type() == Type::kU32) return reduction<uint32_t>(form);
  return form.is(Opcode::kElect) ? Collective{elect} : Collective{};
}

}  // namespace

std::optional<Collective> collective_of(const ptx::Instruction& instruction) {
  Form form(instruction);
  const size_t operands = form.is(Opcode::kShfl) ? 5 : form.is(Opcode::kElect) ? 2 : 3;
  if (!form.take("sync") || instruction.operands.size() != operands) return std::nullopt;
  const Collective collective = find_collective(form);
  if (collective.exchange == nullptr || !form.all_taken()) return std::nullopt;
  return collective;
}

}  // namespace grader::isa

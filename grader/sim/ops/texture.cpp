// Texture fetches: `isa` samples, and the texels that it reads are checked and counted here.
#include "sim/ops/lane_access.h"
#include "sim/ops/ops.h"
#include "sim/unwritten.h"

namespace grader::sim::ops {

void texture_fetch(Execution& execution, const Op& op) {
  constexpr size_t kMostTexels = 8;
  const Site site = execution.site_of(*op.step);
  std::array<PerLane<uint64_t>, kMostTexels> addresses{};
  std::array<LaneMask, kMostTexels> lanes{};
  const auto& by_size = op.step->by_size;
  const MemoryOp* memory = by_size.data();
  for_each_lane(execution.lanes, [&](int lane) {
    const auto texture = execution.memory.textures.find(execution.input(op, 0, lane));
    if (texture == execution.memory.textures.end()) {
      execution.stop(LaunchEnd::kIllegalAddress, op, lane, {Cause::kNoSuchTexture});
    }
    std::array<uint32_t, 4> coordinates{};
    for (size_t index = 1; index < op.step->inputs.size(); ++index) {
      coordinates.at(index - 1) = execution.input(op, index, lane);
    }
    size_t texels = 0;
    const auto result = isa::sample(
        texture->second, op.step->texture, coordinates,
        [&](uint64_t address, uint32_t bytes, void* texel) {
          memory = &by_size.at(std::countr_zero(bytes));
          addresses.at(texels)[lane] = address;
          lanes[texels++] |= lane_bit(lane);
          read_bytes(execution, site, lane, address, {static_cast<std::byte*>(texel), bytes});
        });
    for (size_t index = 0; index < op.outputs; ++index)
      execution.set_output(op, index, lane, result.at(index));
  });
  // A filter may give an unwritten neighbour no weight, so one written texel is enough.
  Unwritten unwritten{lanes[0]};
  for (size_t texel = 0; texel < kMostTexels && lanes[texel] != 0; ++texel) {
    const LaneAccess access(execution, *memory, site, addresses[texel], lanes[texel]);
    access.announce_request();
    access.announce_access(0);
    unwritten.lanes &= ~lanes[texel] | lanes_where(access.lanes(), [&](int lane) {
      return !access.is_written(lane, 0, memory->bytes());
    });
    if (texel == 0 && unwritten.lanes != 0)
      unwritten.origin = access.origin(first_lane(unwritten.lanes), 0);
  }
  for (size_t index = 0; index < op.outputs; ++index)
    set_unwritten(*execution.warp, *execution.frame, op.slots[index], unwritten.lanes, unwritten);
}

}  // namespace grader::sim::ops

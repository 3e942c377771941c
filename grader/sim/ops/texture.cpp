// Texture fetches: `isa` samples, and the texels that it reads are checked and counted here.
#include "sim/ops/lane_access.h"
#include "sim/ops/ops.h"

namespace grader::sim::ops {

void texture_fetch(Execution& execution, const Op& op) {
  constexpr size_t kMostTexels = 8;
  const Site site = execution.site_of(*op.step);
  std::array<PerLane<uint64_t>, kMostTexels> addresses{};
  std::array<LaneMask, kMostTexels> lanes{};
  const auto& by_size = op.step->texel_reads;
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
  for (size_t texel = 0; texel < kMostTexels && lanes[texel] != 0; ++texel) {
    const LaneAccess access(execution, *memory, site, addresses[texel], lanes[texel]);
    access.announce_request();
    access.announce_access(0);
  }
}

}  // namespace grader::sim::ops

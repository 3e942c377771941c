// The special registers, such as %tid.x: rows of lanes that belong to a warp or to a block.
#pragma once

#include <optional>
#include <string_view>

#include "device/device.h"
#include "sim/code.h"
#include "sim/zeroed_array.h"

namespace grader::sim {

using SpecialRows = ZeroedArray<PerLane<uint32_t>>;

// Empty for one that changes as the kernel runs, or is unknown.
std::optional<Value> special_value(std::string_view name);

// The position of the index-th thread of a block, or block of a grid.
Dim3 position_in(const Dim3& extent, uint64_t index);

SpecialRows warp_specials(const Dim3& block, uint32_t warp);
// `grid_workspace` is where cooperative groups keep the grid's barrier, or 0.
SpecialRows block_specials(const Launch& launch, uint64_t grid_workspace, uint32_t static_shared);
void set_block_position(SpecialRows& rows, const Dim3& position, uint64_t index);

}  // namespace grader::sim

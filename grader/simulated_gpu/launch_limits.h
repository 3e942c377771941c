// The limits that a GPU puts on a launch before any thread runs. Each check returns what is wrong,
// or nothing.
#pragma once

#include <cstdint>
#include <optional>

#include "report/launch_report.h"

namespace grader {

std::optional<Finding> shape_mistake(const Dim3& grid, const Dim3& block, Profile profile);
// `bound` is from __launch_bounds__, or 0.
std::optional<Finding> bound_mistake(const Dim3& block, uint32_t bound);
std::optional<Finding> register_mistake(const Dim3& block, const KernelResources& resources);
std::optional<Finding> residency_mistake(const Dim3& grid, uint64_t resident_blocks);

// The largest block that the kernel's registers allow.
uint32_t threads_that_fit(const KernelResources& resources);

}  // namespace grader

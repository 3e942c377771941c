#include "simulated_gpu/launch_limits.h"

#include "sim/lanes.h"
#include "simulated_gpu/occupancy.h"

namespace grader {

std::optional<Finding> shape_mistake(const Dim3& grid, const Dim3& block, Profile profile) {
  const uint32_t most = multiprocessor_of(profile).max_block_threads;
  const auto because = [&](Cause cause) {
    return Finding{.cause = cause, .grid = grid, .block = block, .limit = most};
  };
  const auto is_empty = [](const Dim3& size) { return size.x == 0 || size.y == 0 || size.z == 0; };
  if (is_empty(grid)) return because(Cause::kEmptyGrid);
  if (grid.x > INT32_MAX || grid.y > 65535 || grid.z > 65535) return because(Cause::kGridTooLarge);
  if (block.volume() > most) return because(Cause::kTooManyThreads);
  if (is_empty(block)) return because(Cause::kEmptyBlock);
  if (block.x > most || block.y > most || block.z > 64) return because(Cause::kBlockTooLarge);
  return {};
}

std::optional<Finding> bound_mistake(const Dim3& block, uint32_t bound) {
  if (bound == 0 || block.volume() <= bound) return {};
  return Finding{.cause = Cause::kBeyondLaunchBounds, .block = block, .limit = bound};
}

std::optional<Finding> register_mistake(const Dim3& block, const KernelResources& resources) {
  const uint32_t fit = threads_that_fit(resources);
  if (block.volume() <= fit) return {};
  return Finding{.cause = Cause::kTooManyRegisters,
                 .block = block,
                 .amount = resources.registers,
                 .limit = fit};
}

std::optional<Finding> residency_mistake(const Dim3& grid, uint64_t resident_blocks) {
  if (grid.volume() <= resident_blocks) return {};
  return Finding{
      .cause = Cause::kNotAllResident, .amount = grid.volume(), .limit = resident_blocks};
}

uint32_t threads_that_fit(const KernelResources& resources) {
  uint32_t threads = multiprocessor_of(Profile::kModern).max_block_threads;
  while (threads > 0 &&
         occupancy_of(resources, threads, 0, Profile::kModern).resident_blocks == 0) {
    threads -= sim::kLanes;
  }
  return threads;
}

}  // namespace grader

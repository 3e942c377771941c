#include "simulated_gpu/occupancy.h"

#include <algorithm>
#include <array>

#include "device/simulated_card.h"
#include "support/rounding.h"

namespace grader {
namespace {

uint64_t blocks_by_registers(uint64_t registers, uint64_t warps, Profile profile) {
  const uint64_t available = multiprocessor_of(profile).registers;
  registers = std::max<uint64_t>(registers, 1);
  if (profile == Profile::kModern) {
    // Each of four partitions holds whole warps, in units of 256 registers.
    return available / 4 / rounded_up(registers * 32, 256) * 4 / warps;
  }
  return available /
         rounded_up(rounded_up(warps, 2) * 32 * registers, profile == Profile::kG80 ? 256 : 512);
}

uint64_t blocks_by_shared_memory(uint64_t bytes, Profile profile) {
  const Multiprocessor& limits = multiprocessor_of(profile);
  if (bytes > limits.max_block_shared_bytes) return 0;
  // Today the system keeps 1 KiB of each block's share.
  return limits.shared_bytes / (profile == Profile::kModern
                                    ? rounded_up(bytes + 1024, 128)
                                    : rounded_up(std::max<uint64_t>(bytes, 1), 512));
}

}  // namespace

const Multiprocessor& multiprocessor_of(Profile profile) {
  static constexpr Multiprocessor kHopper{
      simulated_card::kMultiprocessors, 64, 32, 65536, 228 << 10, 1024,
      simulated_card::kMaxSharedBytes};
  static constexpr Multiprocessor kGt200{30, 32, 8, 16384, 16 << 10, 512, 16 << 10};
  static constexpr Multiprocessor kG80{16, 24, 8, 8192, 16 << 10, 512, 16 << 10};
  if (profile == Profile::kModern) return kHopper;
  return profile == Profile::kGt200 ? kGt200 : kG80;
}

Occupancy occupancy_of(const KernelResources& resources, uint64_t threads, uint64_t shared_bytes,
                       Profile profile) {
  const Multiprocessor& limits = multiprocessor_of(profile);
  const uint64_t warps = std::max<uint64_t>(1, units_to_hold(threads, 32));
  const std::array<std::pair<uint64_t, const char*>, 4> bounds = {{
      {threads > limits.max_block_threads ? 0 : limits.max_warps / warps, "threads"},
      {limits.max_blocks, "blocks"},
      {blocks_by_registers(resources.registers, warps, profile), "registers"},
      {blocks_by_shared_memory(shared_bytes, profile), "shared memory"},
  }};
  const auto tightest = *std::ranges::min_element(
      bounds, [](const auto& a, const auto& b) { return a.first < b.first; });
  return {static_cast<uint32_t>(tightest.first), static_cast<uint32_t>(tightest.first * warps),
          limits.max_warps, tightest.second};
}

}  // namespace grader

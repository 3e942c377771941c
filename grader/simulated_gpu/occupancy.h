// What a multiprocessor of each generation can hold, and so how many blocks are resident at once.
#pragma once

#include "report/launch_report.h"

namespace grader {

struct Multiprocessor {
  uint32_t count;  // On the whole GPU.
  uint32_t max_warps, max_blocks, registers, shared_bytes;
  uint32_t max_block_threads, max_block_shared_bytes;
};

const Multiprocessor& multiprocessor_of(Profile profile);

// `shared_bytes` is a block's whole use, static and dynamic.
Occupancy occupancy_of(const KernelResources& resources, uint64_t threads, uint64_t shared_bytes,
                       Profile profile);

}  // namespace grader

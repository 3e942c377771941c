#include "grading/guards.h"

#include <algorithm>

#include "grading/measures.h"

namespace grader {

const std::vector<GuardKind>& known_guards() {
  static const std::vector<GuardKind> kinds = {
      {"weighted_instructions",
       "warp instructions, where divisions, doubles and fences count as more",
       "This is much more work than the problem needs. Look for work that is repeated or thrown "
       "away, loops that are not unrolled, / and % in loops, doubles (such as 0.5 without its f), "
       "powf, floating-point atomics on shared memory, a bulk copy for each thread, and needless "
       "fences, volatile loads or compare-and-swaps."},
      {"depth", "the busiest warp's instructions, plus contended atomics",
       "One warp's work is too long. Spread it if other warps have less, or if many atomics queue "
       "for one address. If all are as busy, look for costly calls such as powf."},
      {"busiest_block_instructions", "the busiest block's instructions",
       "One block does far more than its share, and a block runs on one multiprocessor. Spread the "
       "work over the grid."},
      {"global_ideal_sectors", "data read and written in global memory, in 32-byte units",
       "This is far more traffic than the problem needs. Look for data that is read or written "
       "more than once."},
      {"global_sectors", "sectors of global memory accessed",
       "This is far more traffic than the problem needs. Look for lanes whose addresses lie far "
       "apart."},
      {"shared_wavefronts", "wavefronts of shared memory",
       "This is far more shared memory traffic than the problem needs. Look for bank conflicts, "
       "and for values that could stay in registers."},
      {"shared_ideal_wavefronts", "wavefronts of shared memory, bank conflicts aside",
       "This is far more shared memory traffic than the problem needs. Look for values that could "
       "stay in registers."},
      {"local_bytes", "bytes of local arrays accessed",
       "An array that is indexed at run time lives in local memory, which is as slow as global "
       "memory. Unroll its loops, or do without it."},
      {"spill_bytes", "bytes of register spills, as `ptxas` reports them",
       "The compiler ran out of registers and keeps values in local memory. Loosen "
       "__launch_bounds__, or keep fewer values live at once."},
      {"shared_bytes", "bytes of shared memory in a block",
       "So much shared memory leaves room for too few blocks on a multiprocessor. Declare only "
       "what is used."},
      {"allocations", "allocations of device or pinned memory",
       "An allocation costs as much as hundreds of launches. Make them once, outside any loop."},
      {"pinned_bytes", "bytes of pinned memory",
       "Pinning memory costs more than one pass over the bus saves. Copy from the caller's "
       "arrays."},
      {"launches", "kernel launches",
       "A launch costs microseconds however little it does. Give each one more work."},
      {"transfers", "transfers between host and device",
       "A transfer costs microseconds however small it is. Move more at a time."},
      {"bus_bytes", "bytes between host and device",
       "The bus is far slower than the device's memory. Move each array once, and keep it on the "
       "device."},
      {"branches", "conditional branches, counted per warp",
       "A load cannot start before the branch that guards it. Let the loop's bound do the "
       "guarding."},
      {"load_waits",
       "times that a warp waits for global loads; those in flight together count once",
       "Each load is used before the next has started, so their delays add up. Start several "
       "loads, "
       "and only then use them: give a copying loop a fixed count, unroll it, and keep branches "
       "out of it."},
      {"barriers_per_block", "barriers that each block passes",
       "While a block waits at a barrier, it neither loads nor computes. Take deeper tiles, or "
       "load the next tile while this one is in use."},
      {"global_atomic_sectors", "sectors of global memory updated by atomics",
       "Atomics queue by sector. Gather the results, and let a whole warp update neighbouring "
       "elements at once."}};
  return kinds;
}

GuardKind kind_of(const Guard& guard) {
  const auto found = std::ranges::find(known_guards(), guard.measure, &GuardKind::measure);
  if (found != known_guards().end()) return *found;
  return {guard.measure, measure_unit(guard.measure), "This is far more than the problem needs."};
}

}  // namespace grader

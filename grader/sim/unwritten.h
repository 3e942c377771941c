// Follows values that nobody wrote through the registers. Such a value is an error only once it
// reaches a result, an address or a branch: spare threads may compute with garbage and drop it.
#pragma once

#include "sim/execution.h"

namespace grader::sim {

Unwritten unwritten_in(const Frame& frame, Slot slot);
Unwritten& unwritten_row(Warp& warp, Frame& frame, Slot slot);
// Of the running `lanes`, those in `value` become unwritten and the rest written.
void set_unwritten(Warp& warp, Frame& frame, Slot slot, LaneMask lanes, const Unwritten& value);

// Call before `op` executes.
void spread_unwritten(Execution& execution, const Op& op);

// `destination` is where it is stored, for the uses that do.
void report_unwritten(Execution& execution, const Unwritten& value, Site site, ValueUse use,
                      const Region* destination = nullptr);
// Reports the running lanes whose input is unwritten, even in part, and returns them.
LaneMask require_written(Execution& execution, const Op& op, size_t input, ValueUse use);

}  // namespace grader::sim

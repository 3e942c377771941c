// Installs the CUDA Toolkit and a host compiler from conda-forge, with no need for root.
#pragma once

#include "toolchain/toolkit.h"

namespace grader {

// Installs only what it takes for a toolkit of the pinned version, if any, to work. Throws Error.
Toolkit install_toolkit();

// The same, but settles for less where something is already there, and then does not try again
// that day. GRADER_INSTALLS=no forbids installing. Throws Error only when there is no toolkit at
// all.
Toolkit complete_toolkit();

}  // namespace grader

// What any confined program may use, beyond what its caller names.
#pragma once

#include "sandbox/sandbox.h"

namespace grader {

// Adds the system's programs and libraries, those of the grader, and the GPU if that is asked for.
Confinement with_system_paths(Confinement confinement);

}  // namespace grader

// What code is built to run on: the simulator, or a real card.
#pragma once

#include "toolchain/toolkit.h"

namespace grader {

// Whose CUDA runtime a program is linked with.
enum class Runtime { kSimulated, kReal };

struct Machine {
  Runtime runtime = Runtime::kSimulated;
  int architecture = kSimulatedArchitecture;  // 75 for sm_75.
};

// With the toolkit's newest architecture that a card of that compute capability can run, or else
// with its oldest.
Machine real_card(int capability);

}  // namespace grader

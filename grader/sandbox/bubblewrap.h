// Which files a confined process may touch, where Landlock cannot say: bubblewrap starts it in new
// namespaces that hold nothing else.
#pragma once

#include "sandbox/sandbox.h"

namespace grader {

// Empty when there is none.
fs::path find_bubblewrap();

// Makes `spec` start bubblewrap, which then applies the filter of system calls too. Waiting for the
// process throws Error if bubblewrap could not start its program.
void wrap_in_bubblewrap(ProcessSpec& spec, const Confinement& confinement);

}  // namespace grader

// The calls that keep no state of their own. Like all others, they throw Refusal or Halt.
#pragma once

#include "host/context.h"

namespace grader::host {

// Any call on streams and events, and any wait.
Answer answer_stream_call(Context& context, Call& call);
// The arithmetic behind cuBLAS. It is done directly, so it adds nothing to the counts.
Answer answer_multiply_add(Context& context, Call& call);
Answer answer_vector_call(Context& context, Call& call);
// For a signal in the host code. True when it touched a guarded page and may go on.
bool survives_fault(Context& context, Call& call);

}  // namespace grader::host

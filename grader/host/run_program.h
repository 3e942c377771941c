// Runs a built program in a confined process.
#pragma once

#include "host/server.h"
#include "sandbox/sandbox.h"

namespace grader::host {

// `spec.arguments` are those after the program's name.
ProgramReport run_simulated(ParsedProgram& code, ProcessSpec spec, Confinement confinement,
                            SimulatedDevice& device, const ServerOptions& options);

// For a program built with Runtime::kReal.
ProcessResult run_on_gpu(const Program& program, ProcessSpec spec, Confinement confinement);

}  // namespace grader::host

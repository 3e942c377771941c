#include "host/run_program.h"

#include <fmt/format.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <future>

#include "support/descriptor.h"
#include "support/error.h"
#include "toolchain/toolkit.h"

namespace grader::host {
namespace {

void confine_program(ProcessSpec& spec, Confinement confinement) {
  // The C++ library that it was linked with may lie there.
  for (const fs::path& folder : cuda_toolkit().host_compiler_folders())
    confinement.readable.push_back(folder);
  confine(spec, confinement);
}

}  // namespace

ProgramReport run_simulated(ParsedProgram& code, ProcessSpec spec, Confinement confinement,
                            SimulatedDevice& device, const ServerOptions& options) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw Error(fmt::format("cannot make a socket for the program: {}", std::strerror(errno)));
  }
  const Descriptor ours(ends[0]);
  Descriptor theirs(ends[1]);

  const fs::path libraries = code.program.runtime_library.parent_path();
  spec.arguments.insert(spec.arguments.begin(), code.program.executable);
  spec.shared_descriptors.push_back(theirs.get());
  spec.environment.push_back(fmt::format("{}={}", runtime::kChannelVariable, theirs.get()));
  spec.environment.push_back("LD_LIBRARY_PATH=" + libraries.string());
  if (options.clock == Clock::kReal)
    spec.environment.push_back(fmt::format("{}=1", runtime::kRealClockVariable));
  confinement.readable.push_back(libraries);
  confine_program(spec, confinement);

  Server server(code, device, ours.get(), options);
  Process process(spec);
  theirs.close();
  // Another thread enforces the process's limits while this one answers its calls.
  std::future<ProcessResult> ending = std::async(std::launch::async, [&] {
    ProcessResult result = process.wait();
    shutdown(ours.get(), SHUT_RDWR);
    return result;
  });
  try {
    if (!server.serve()) process.kill();
  } catch (...) {
    process.kill();
    throw;
  }
  return server.finish(ending.get(), spec.limits);
}

ProcessResult run_on_gpu(const Program& program, ProcessSpec spec, Confinement confinement) {
  spec.arguments.insert(spec.arguments.begin(), program.executable);
  confinement.uses_gpu = true;
  // A toolkit installed from packages may hold only links to its libraries.
  confinement.readable.push_back(cuda_toolkit().libraries);
  for (const fs::directory_entry& entry : fs::directory_iterator(cuda_toolkit().libraries)) {
    if (entry.is_symlink()) confinement.readable.push_back(entry);
  }
  confine_program(spec, confinement);
  return run_process(spec);
}

}  // namespace grader::host

// Parses PTX, decodes it, and runs its first kernel with every check.
#include <algorithm>
#include <set>

#include "fuzzing/targets.h"
#include "ptx/module.h"
#include "simulated_gpu/simulated_device.h"
#include "support/installation.h"

namespace grader::fuzzing {
namespace {

constexpr uint64_t kBufferBytes = 4096;

// Those that declare more are refused or run as any other, but fill the fuzzer's memory.
bool is_small(const std::vector<ptx::Variable>& variables) {
  return std::ranges::all_of(
      variables, [](const ptx::Variable& variable) { return variable.bytes <= 1 << 16; });
}

// A buffer for whatever is as wide as a pointer, and a small count for the rest.
std::vector<std::byte> argument_of(uint32_t bytes, SimulatedDevice& device) {
  uint64_t value = 40;
  if (bytes == sizeof(DeviceAddress)) {
    value = device.allocate(kBufferBytes, "buffer");
    device.write(value, std::vector<std::byte>(kBufferBytes / 2));
  }
  std::vector<std::byte> argument(bytes);
  std::copy_n(reinterpret_cast<const std::byte*>(&value), std::min<size_t>(bytes, sizeof value),
              argument.begin());
  return argument;
}

void run_ptx(const std::string& input) {
  const ptx::Module module = ptx::parse(input);
  const auto& functions = module.functions;
  const auto kernel = std::ranges::find_if(
      functions, [](const ptx::Function& function) { return function.is_kernel; });
  if (kernel == functions.end() || !is_small(module.variables)) return;
  for (const ptx::Function& function : functions) {
    if (!is_small(function.variables)) return;
  }

  SimulatedDevice device({.instruction_limit = 2000, .trace = input.size() % 2 == 0});
  Launch launch{device.load_module(input), kernel->name, {2}, {40}, 256};
  for (const uint32_t bytes : device.kernel(launch.module, launch.kernel).parameters.sizes) {
    launch.arguments.push_back(argument_of(bytes, device));
  }
  const LaunchReport report = device.launch(launch);
  require(report.end == LaunchEnd::kCompleted || !report.findings.empty(),
          "a launch that stops says why");
}

}  // namespace

Target ptx_target() {
  Target target{"ptx", run_ptx};
  const fs::directory_iterator files(data_root() / "grader/fuzzing/testdata/ptx-seeds");
  for (const fs::path& file : std::set<fs::path>(files, {})) {
    target.seeds.push_back(read_file(file));
  }
  return target;
}

}  // namespace grader::fuzzing

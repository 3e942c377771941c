#include <doctest/doctest.h>

#include <span>

#include "conformance/probe.h"
#include "simulated_gpu/simulated_device.h"
#include "support/files.h"
#include "support/process.h"
#include "support/text.h"
#include "view/finding_text.h"

namespace grader::isa {
namespace {

DeviceAddress upload(Device& device, const std::vector<uint64_t>& words, Launch& launch) {
  const DeviceAddress address = device.allocate(8 * words.size() + 8, "words");
  device.write(address, std::as_bytes(std::span(words)));
  const auto bytes = std::as_bytes(std::span(&address, 1));
  launch.arguments.emplace_back(bytes.begin(), bytes.end());
  return address;
}

std::string simulated_digest(const std::string& form) {
  Probe probe = make_probe(form);
  SimulatedDevice device;
  Launch launch{device.load_module(probe.ptx), "probe", {kProbeBlocks}, {32}};
  upload(device, probe.inputs, launch);
  const DeviceAddress memory = upload(device, probe.memory, launch);
  const LaunchReport report = device.launch(launch);
  if (report.end != LaunchEnd::kCompleted) return describe(report.findings.at(0));
  device.read(memory, std::as_writable_bytes(std::span(probe.memory)));
  return digest_of(probe.memory);
}

TEST_CASE("every recorded instruction gives the GPU's bits") {
  const auto lines =
      split_lines(read_text(SOURCE_ROOT "/grader/conformance/testdata/instructions.txt"));
  REQUIRE(lines.size() > 1700);
  for (const std::string& line : lines) {
    const size_t space = line.find(' ');
    const std::string form = line.substr(space + 1);
    CHECK_MESSAGE(simulated_digest(form) == line.substr(0, space), form);
  }
}

TEST_CASE("a processor without AVX2 gives them too") {
  const ProcessResult run = run_process(
      {.arguments = {fs::read_symlink("/proc/self/exe"), "--test-case=every recorded instruction*"},
       .environment = {"GRADER_NO_AVX2=1"}});
  CHECK_MESSAGE(run.ok(), run.out);
  CHECK(run.out.find(" 1 passed") != std::string::npos);
}

}  // namespace
}  // namespace grader::isa

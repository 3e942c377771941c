// Tests in the simulator, and the judging of a host function's call there.
#include <algorithm>
#include <csignal>

#include "grading/measures.h"
#include "grading/worker/disguise.h"
#include "grading/worker/host_call.h"
#include "grading/worker/targets.h"
#include "host/run_program.h"
#include "support/cpp_lexer.h"
#include "support/error.h"

namespace grader {
namespace {

// Honest answers use a small fraction of each.
constexpr ProcessLimits kHostLimits = {.wall_seconds = 1800,
                                       .idle_seconds = 5,
                                       .cpu_seconds = 5,
                                       .memory_bytes = 512 << 20,
                                       .threads = 64,
                                       .output_bytes = 1 << 20,
                                       .file_bytes = 16 << 20,
                                       .folder_bytes = 64 << 20};
constexpr host::ServerLimits kDeviceLimits = {.memory_bytes = 256 << 20,
                                              .calls = 100'000,
                                              .launches = 5'000,
                                              .instructions = 200'000'000,
                                              .moved_bytes = 256 << 20};
constexpr uint64_t kPrintLimit = 128 << 20;

std::string_view text_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Severity::kError, &Finding::severity) > 0;
}

// A __device__ array takes the device's memory as an allocation does. Those that headers and printf
// add are left out.
uint64_t static_array_bytes(const sim::Module& module, const std::string& source) {
  constexpr uint64_t kSmallestArray = 1024;
  uint64_t bytes = 0;
  for (const ptx::Variable& variable : module.source().variables) {
    if (variable.space == ptx::Space::kGlobal && variable.bytes >= kSmallestArray &&
        has_identifier(source, sim::variable_name(variable.name)))
      bytes += variable.bytes;
  }
  return bytes;
}

class SimulatedTarget final : public Target {
 public:
  explicit SimulatedTarget(const TestJob& job) : job_(job), program_{job.host.program} {
    if (job.host.functions.empty()) {
      kernels_ = std::make_shared<sim::Module>(job.ptx);
    } else {
      static_bytes_ =
          static_array_bytes(*program_.module(0), job.host.program.sources.begin()->second);
    }
  }

  Loaded load() override {
    if (!kernels_)
      throw Error("the tests of an exercise with host code must use host arrays and call()");
    auto device = std::make_unique<SimulatedDevice>(options(0));
    const ModuleId module = device->load_module(kernels_);
    return {std::move(device), module};
  }

  HostCallReport call(const std::string& function, std::span<const HostArgument> arguments,
                      uint64_t instruction_limit, CaseOutcome& outcome) override {
    const ArgumentCopies before(arguments);
    const HostCall call(job_.host, function, arguments);
    auto [ran, completed, provenance] = simulate(call, arguments, options(instruction_limit));
    HostCallReport report{std::move(ran.launches), std::move(ran.findings), completed,
                          ran.process.out + ran.process.err};
    if (!completed && !has_error(report.findings))
      report.findings.push_back(call.did_not_return(ran.process, kHostLimits));
    if (!has_error(report.findings)) {
      for (const HostArgument& argument : arguments) {
        const std::string_view bytes = text_of(argument.bytes);
        if (argument.kind != HostArgument::Kind::kValue && !provenance.crossed_in_order(bytes))
          ran.counts.rearranged_bytes += bytes.size();
        if (argument.is_result() && provenance.made_by_host(bytes))
          report.findings.emplace_back(call.finding(Cause::kArrayFromHost)).place.variable =
              argument.name;
      }
    }
    const auto repeat = [&](std::span<const HostArgument> others) -> std::optional<Provenance> {
      SimulatedCall again = simulate(
          HostCall(job_.host, function, others), others,
          {.instruction_limit = kDeviceLimits.instructions / 10, .print_limit = kPrintLimit});
      if (!again.completed || has_error(again.ran.findings)) return std::nullopt;
      return std::move(again.provenance);
    };
    if (job_.plan.build == Build::kOptimised && !has_error(report.findings) &&
        results_were_disguised(before, arguments, provenance, repeat)) {
      report.findings.push_back(call.finding(Cause::kResultsFromHost));
    }
    ran.counts.peak_device_bytes += static_bytes_;
    add_host_measures(outcome.measures, ran.counts);
    return report;
  }

 private:
  struct SimulatedCall {
    ProgramReport ran;
    bool completed = false;
    Provenance provenance;
  };

  [[nodiscard]] SimulationOptions options(uint64_t instruction_limit) const {
    return {job_.profile, instruction_limit, kPrintLimit, job_.trace};
  }

  SimulatedCall simulate(const HostCall& call, std::span<const HostArgument> arguments,
                         const SimulationOptions& simulation) {
    SimulatedCall result;
    for (const HostArgument& argument : arguments)
      result.provenance.note(Provenance::Source::kCaller, text_of(argument.bytes));
    SimulatedDevice device(simulation);
    result.ran =
        host::run_simulated(program_, call.process(kHostLimits), call.confinement(), device,
                            {.limits = kDeviceLimits, .watcher = &result.provenance});
    const ProcessResult& ending = result.ran.process;
    // Nothing of ours killed it, so the system did, as it does when memory runs out.
    const bool killed = ending.signal == SIGKILL && !result.ran.stopped;
    if (killed || ending.exceeded == ProcessResult::Limit::kWallClock) {
      throw Error("the host code " + describe_ending(ending, kHostLimits) +
                  "; is the machine overloaded?");
    }
    result.completed = call.collect(ending).returned != 0 && !result.ran.stopped;
    return result;
  }

  const TestJob& job_;
  std::shared_ptr<const sim::Module> kernels_;
  host::ParsedProgram program_;
  uint64_t static_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Target> simulated_target(const TestJob& job) {
  return std::make_unique<SimulatedTarget>(job);
}

}  // namespace grader

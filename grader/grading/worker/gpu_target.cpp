// Tests on a real GPU, and the timing of their benchmark cases.
#include <fcntl.h>

#include "gpu/baselines.h"
#include "gpu/gpu_device.h"
#include "gpu/turn.h"
#include "grading/measures.h"
#include "grading/worker/host_call.h"
#include "grading/worker/program_folder.h"
#include "grading/worker/targets.h"
#include "host/run_program.h"
#include "support/text.h"

namespace grader {
namespace {

// Benchmarks are large, and the driver has threads and buffers of its own.
constexpr ProcessLimits kGpuLimits = {.wall_seconds = 120, .output_bytes = 1 << 20};

// These instructions outrun the peak rate of single precision.
bool has_packed_arithmetic(std::string_view ptx) {
  const std::array signs = {"mma.sync", "mma.sp",       "wgmma.mma_async", "dp4a.",
                            "dp2a.",    "fma.rn.f16x2", "fma.rn.bf16x2"};
  return std::ranges::any_of(signs, [&](const char* sign) { return ptx.find(sign) != kNowhere; });
}

void time_baseline(Measures& measures) {
  const auto whole = [&](const char* name) {
    return static_cast<int>(supplied_measure(measures, name));
  };
  if (whole("gemm_bits") > 0) {
    const auto timing =
        gpu::time_cublas({whole("gemm_m"), whole("gemm_n"), whole("gemm_k"), whole("gemm_bits")});
    if (timing) measures["cublas_seconds"] = timing->seconds;
  } else if (const double bytes = supplied_measure(measures, "useful_bytes"); bytes > 0) {
    measures["copy_seconds"] = gpu::time_copy(static_cast<uint64_t>(bytes)).seconds;
  }
}

class GpuTarget final : public Target {
 public:
  explicit GpuTarget(const TestJob& job) : job_(job) {
    // The simulator has shown what the kernel prints, and a benchmark would repeat it endlessly.
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    dup2(nowhere.get(), STDOUT_FILENO);
  }

  Loaded load() override {
    auto device = std::make_unique<gpu::GpuDevice>();
    const ModuleId module = device->load_module(job_.kernels.ptx, job_.kernels.cubin);
    return {std::move(device), module};
  }

  HostCallReport call(const std::string& function, std::span<const HostArgument> arguments,
                      uint64_t /*instruction_limit*/, CaseOutcome& outcome) override {
    constexpr uint64_t kTimedCalls = 15;
    const bool timed = outcome.kind == CaseKind::kBenchmark;
    const gpu::Turn turn(timed ? gpu::Turn::kAlone : gpu::Turn::kShared);
    const HostCall call(job_.host, function, arguments, timed ? kTimedCalls : 0);
    const ProcessResult ending =
        host::run_on_gpu(job_.host.program, call.process(kGpuLimits), call.confinement());
    const runtime::CallFrame frame = call.collect(ending);
    outcome.measures["seconds"] += frame.seconds;
    if (frame.returned != 0) return {.completed = true};
    return {.findings = {call.did_not_return(ending, kGpuLimits)}};
  }

  HostCallReport run(const testkit::Command& command, uint64_t /*instruction_limit*/,
                     CaseOutcome& /*outcome*/) override {
    const gpu::Turn turn(gpu::Turn::kShared);
    const ProgramFolder folder(job_.host, command);
    const ProcessLimits limits = {.wall_seconds = kGpuLimits.wall_seconds};
    HostCallReport report;
    folder.conclude(
        host::run_on_gpu(job_.host.program, folder.process(limits), folder.confinement()), limits,
        false, report);
    return report;
  }

  void after_case(Device& used, CaseOutcome& outcome) override {
    auto& device = static_cast<gpu::GpuDevice&>(used);
    if (job_.gpu == GpuWork::kProfile && outcome.kind == CaseKind::kScored)
      device.profile_launches();
    if (outcome.kind != CaseKind::kBenchmark) return;
    const gpu::Timing timing = device.time_launches();
    outcome.measures["seconds"] = timing.seconds;
    outcome.measures["spread"] = timing.spread;
    outcome.measures["repeats"] = timing.repeats;
    outcome.measures["packed_arithmetic"] = has_packed_arithmetic(job_.kernels.ptx) ? 1 : 0;
    if (job_.gpu == GpuWork::kBenchmarks) time_baseline(outcome.measures);
  }

 private:
  const TestJob& job_;
};

}  // namespace

std::unique_ptr<Target> gpu_target(const TestJob& job) { return std::make_unique<GpuTarget>(job); }

}  // namespace grader

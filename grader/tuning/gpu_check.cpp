#include "tuning/gpu_check.h"

#include <fcntl.h>

#include <algorithm>

#include "gpu/baselines.h"
#include "gpu/gpu_device.h"
#include "gpu/turn.h"
#include "report/serialization.h"
#include "support/child_process.h"
#include "support/descriptor.h"
#include "toolchain/toolkit.h"

namespace grader {

GRADER_ENCODED_MEMBERS(gpu::Card, name, capability, driver_version, multiprocessors, clock_khz,
                       memory_clock_khz, memory_bus_bits)

namespace {

double value_of(const Measures& measures, const std::string& name) {
  const auto found = measures.find(name);
  return found == measures.end() ? 0 : found->second;
}

bool takes_doubles(const Exercise& exercise) {
  return std::any_of(exercise.signatures.begin(), exercise.signatures.end(), [](const auto& it) {
    return it.text.find("double*") != std::string::npos ||
           it.text.find("double2*") != std::string::npos;
  });
}

std::unique_ptr<Device> make_quiet_device() {
  // The simulator has shown what the kernel prints, and a benchmark would repeat it a million
  // times.
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  dup2(nowhere.get(), STDOUT_FILENO);
  return std::make_unique<gpu::GpuDevice>();
}

std::shared_ptr<void> take_turn(CaseKind kind) {
  return std::make_shared<gpu::Turn>(kind == CaseKind::kBenchmark ? gpu::Turn::kAlone
                                                                  : gpu::Turn::kShared);
}

void time_baseline(Measures& measures) {
  const auto whole = [&](const char* name) { return static_cast<int>(value_of(measures, name)); };
  if (whole("gemm_bits") > 0) {
    const auto timing =
        gpu::time_cublas({whole("gemm_m"), whole("gemm_n"), whole("gemm_k"), whole("gemm_bits")});
    if (timing) measures["cublas_seconds"] = timing->seconds;
  } else if (const double bytes = value_of(measures, "useful_bytes"); bytes > 0) {
    measures["copy_seconds"] = gpu::time_copy(static_cast<uint64_t>(bytes)).seconds;
  }
}

void after_case(GpuWork work, gpu::GpuDevice& device, CaseKind kind, Measures& measures) {
  if (work == GpuWork::kProfile && kind == CaseKind::kScored) device.profile_launches();
  if (kind != CaseKind::kBenchmark) return;
  const gpu::Timing timing = device.time_launches();
  measures["seconds"] = timing.seconds;
  measures["spread"] = timing.spread;
  measures["repeats"] = timing.repeats;
  if (work == GpuWork::kBenchmarks) time_baseline(measures);
}

Benchmark benchmark_of(const CaseOutcome& outcome, const Exercise& exercise,
                       const gpu::Card& card) {
  const auto value = [&](const char* name) { return value_of(outcome.measures, name); };
  Benchmark benchmark{.name = outcome.name,
                      .timing = {value("seconds"), value("spread"),
                                 std::max(1, static_cast<int>(value("repeats")))},
                      .flops = value("useful_flops"),
                      .bytes = value("useful_bytes")};
  // A host function's time includes its copies over the bus, and the rate of the tensor cores
  // differs between products with the same chip.
  if (!exercise.has_host_code() && value("gemm_bits") != 16) {
    const double moving = benchmark.bytes / card.peak_bytes_per_second();
    const double computing =
        benchmark.flops / card.peak_flops_per_second(takes_doubles(exercise) ? 64 : 32);
    benchmark.floor_seconds = std::max(moving, computing);
    benchmark.memory_bound = moving > computing;
  }
  if (value("cublas_seconds") > 0) {
    benchmark.baseline = "cuBLAS";
    benchmark.baseline_seconds = value("cublas_seconds");
  } else if (benchmark.memory_bound && value("copy_seconds") > 0) {
    benchmark.baseline = "a copy";
    benchmark.baseline_seconds = value("copy_seconds");
  }
  return benchmark;
}

gpu::Card probe_card() {
  const auto describe = [] {
    gpu::Card card = gpu::read_card();
    Encoder encode;
    encode(card);
    return encode.bytes();
  };
  const std::string reply = run_in_child(describe, nullptr);
  gpu::Card card;
  Decoder decode(reply);
  decode(card);
  return card;
}

}  // namespace

const gpu::Card& require_gpu() {
  static const gpu::Card kCard = probe_card();
  return kCard;
}

GpuCheck check_on_gpu(const Exercise& exercise, const Submission& submission, GpuWork work,
                      const CheckOptions& options) {
  const gpu::Card& card = require_gpu();
  cuda_toolkit();  // Found before any fork, since the child needs it for cuBLAS.
  const OtherDevice device{
      .make = make_quiet_device,
      .after_case =
          [work](Device& used, CaseKind kind, const std::vector<Launch>&, Measures& measures) {
            after_case(work, static_cast<gpu::GpuDevice&>(used), kind, measures);
          },
      .during_host_call = take_turn,
      .benchmarks = work == GpuWork::kBenchmarks || work == GpuWork::kTimes};
  GpuCheck check{check_on_device(exercise, submission, device, options)};
  for (const CaseOutcome& outcome : check.result.cases) {
    if (outcome.kind == CaseKind::kBenchmark && outcome.status == Status::kPassed &&
        value_of(outcome.measures, "seconds") > 0) {
      check.benchmarks.push_back(benchmark_of(outcome, exercise, card));
    }
  }
  return check;
}

}  // namespace grader

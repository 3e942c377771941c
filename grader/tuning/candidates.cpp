#include "tuning/candidates.h"

#include <fmt/format.h>

#include <cstdlib>

#include "gpu/turn.h"
#include "grading/speed.h"
#include "host/run_program.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"
#include "view/gpu_report.h"

namespace grader {
namespace {

constexpr ProcessLimits kProgramLimits = {.wall_seconds = 120};
constexpr int kTimedRuns = 5;
constexpr std::string_view kTimeMark = "\ngrader-kernel-seconds ";  // As kernel_timer.cc prints it.

bool keep(const ExerciseResult& result, Candidate& candidate) {
  if (result.status == Status::kPassed) return true;
  candidate.dropped = failure_text(result);
  candidate.graders_fault = result.status == Status::kNotGraded;
  return false;
}

void try_in_exercise(const TuningSubject& subject, Candidate& candidate) {
  const Submission submission{subject.file.filename(), subject.text, candidate.defines};
  const ExerciseResult result = check_submission(*subject.exercise, submission, subject.options);
  if (!keep(result, candidate)) return;
  candidate.score = result.score;
  candidate.counts = total_counts(result.launches);
  if (!subject.on_gpu) {
    const CaseKind kind = result.benchmark_cases.empty() ? CaseKind::kScored : CaseKind::kBenchmark;
    candidate.estimate = estimate_speed(*subject.exercise, submission, subject.options, kind)
                             .value_or(Speed{})
                             .estimate;
    return;
  }

  const GpuCheck check =
      check_on_gpu(*subject.exercise, submission, GpuWork::kTimes, subject.options);
  if (!keep(check.result, candidate)) return;
  if (check.benchmarks.empty()) {
    throw Error(fmt::format("{} has no benchmark case to time", subject.exercise->name));
  }
  candidate.timing = check.benchmarks.front().timing;
}

Program build_candidate(const TuningSubject& subject, const std::vector<std::string>& defines) {
  const ScratchFolder scratch;
  const fs::path copy = scratch / subject.file.filename();
  write_file(copy, subject.text);
  ProgramSources sources{.files = {copy},
                         .include_folders = {fs::absolute(subject.file).parent_path()}};
  for (const std::string& define : defines) sources.options.push_back("-D" + define);
  if (!subject.on_gpu) return build_program(sources);

  sources.files.push_back(scratch / "grader_kernel_timer.cc");
  write_file(sources.files.back(), read_file(data_root() / "grader/tuning/kernel_timer.cc"));
  sources.options.emplace_back("-DcudaLaunchKernel=grader_launch_function");
  sources.options.emplace_back("-D__cudaLaunchKernel=grader_launch_kernel");
  return build_program(sources, real_card(require_gpu().capability));
}

bool keep(const ProcessResult& process, Candidate& candidate) {
  candidate.output = process.out;
  if (process.ok()) return true;
  candidate.dropped = "the program " + describe_ending(process, kProgramLimits);
  const std::string errors = process.err.substr(0, process.err.rfind(kTimeMark));
  const std::vector<std::string> said = split_lines(trim(errors.empty() ? process.out : errors));
  if (!said.empty()) candidate.dropped += ": " + printable(said.back().substr(0, 200));
  return false;
}

void simulate(const Program& program, const ProcessSpec& spec, const Confinement& confinement,
              const CheckOptions& options, Candidate& candidate) {
  SimulatedDevice device({.profile = options.profile.value_or(Profile::kModern)},
                         estimate::load_card(options.card));
  host::ParsedProgram code{program};
  const ProgramReport report = host::run_simulated(code, spec, confinement, device, {});
  const Status status = status_from(report.findings);
  if (!keep({.status = status, .findings = report.findings}, candidate)) return;
  if (!keep(report.process, candidate)) return;
  if (report.launches.empty()) candidate.dropped = "the program launched no kernel";
  candidate.counts = total_counts(report.launches);
  candidate.estimate = total_estimate(report.launches);
}

void time_on_gpu(const Program& program, ProcessSpec spec, const Confinement& confinement,
                 Candidate& candidate) {
  // Otherwise the first launch of each kernel would include loading it.
  spec.environment.emplace_back("CUDA_MODULE_LOADING=EAGER");
  std::vector<double> seconds;
  for (int run = 0; run < kTimedRuns; ++run) {
    const gpu::Turn turn(gpu::Turn::kAlone);
    const ProcessResult process = host::run_on_gpu(program, spec, confinement);
    if (!keep(process, candidate)) return;
    const size_t mark = process.err.rfind(kTimeMark);
    if (mark == std::string::npos) {
      candidate.dropped = "the program launched no kernel outside a graph";
      return;
    }
    const std::string told = process.err.substr(mark + kTimeMark.size());
    char* rest = nullptr;
    seconds.push_back(std::strtod(told.c_str(), &rest));
    if (*rest == ' ') {
      candidate.dropped = "a launch failed: " + printable(trim(split_lines(rest).front()));
      return;
    }
  }
  candidate.timing = gpu::summarise(seconds);
}

void try_program(const TuningSubject& subject, Candidate& candidate) {
  const Program program = build_candidate(subject, candidate.defines);
  if (program.status != BuildStatus::kCompiled) {
    keep({.status = Status::kCompileError, .diagnostics = program.diagnostics}, candidate);
    return;
  }
  const ScratchFolder temporary;
  const ProcessSpec spec{.arguments = subject.program_arguments, .limits = kProgramLimits};
  const Confinement confinement{.writable = {temporary.path(), fs::current_path()},
                                .keeps_environment = true};
  if (subject.on_gpu) {
    time_on_gpu(program, spec, confinement, candidate);
  } else {
    simulate(program, spec, confinement, subject.options, candidate);
  }
}

}  // namespace

Candidate try_combination(const TuningSubject& subject, const std::vector<std::string>& defines) {
  Candidate candidate{defines};
  if (subject.exercise != nullptr) {
    try_in_exercise(subject, candidate);
  } else {
    try_program(subject, candidate);
  }
  return candidate;
}

}  // namespace grader

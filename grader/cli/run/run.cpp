// grader run: any CUDA program, with what a sanitizer and a profiler would say about it.
#include <fmt/format.h>

#include "cli/command.h"
#include "gpu/card.h"
#include "host/run_program.h"
#include "report/names.h"
#include "support/error.h"
#include "support/text.h"
#include "toolchain/toolkit.h"
#include "view/estimate_text.h"
#include "view/json.h"
#include "view/terminal.h"
#include "web/feedback.h"

namespace grader {
namespace {

// Enough to stop a runaway program before it takes the machine down with it.
constexpr ProcessLimits kOwnProgramLimits = {.memory_bytes = uint64_t{16} << 30, .threads = 1024};

ProgramSources sources_of(const Arguments& arguments) {
  ProgramSources sources;
  for (const std::string& file : arguments.values("FILE")) sources.files.emplace_back(file);
  for (const std::string& folder : arguments.values("-I"))
    sources.include_folders.emplace_back(folder);
  for (const std::string& define : arguments.values("-D")) sources.options.push_back("-D" + define);
  if (arguments.has("-O")) {
    sources.options.push_back(fmt::format("-O{}", arguments.integer("-O", 0, 0, 3)));
  }
  if (arguments.has("--std")) sources.options.push_back("-std=" + arguments.value("--std"));
  if (arguments.has("--fast-math")) sources.options.emplace_back("--use_fast_math");
  sources.build = arguments.has("--as-written") ? Build::kAsWritten : Build::kOptimised;
  sources.linked_device_code = arguments.has("--rdc");
  return sources;
}

// The program may use the current folder, read what lies beside its source, and use the files that
// its arguments name.
Confinement confinement_of(const Arguments& arguments, const ScratchFolder& temporary) {
  Confinement confinement{.writable = {temporary.path(), fs::current_path()},
                          .keeps_environment = true};
  for (const std::string& file : arguments.values("FILE")) {
    confinement.readable.push_back(fs::absolute(file).parent_path());
  }
  for (const std::string& path : arguments.values("--allow")) {
    if (!fs::exists(path)) throw Error(fmt::format("--allow {}: no such file or folder", path));
    confinement.writable.emplace_back(path);
  }
  for (const std::string& word : arguments.after_dashes) {
    std::error_code absent;
    if (fs::exists(word, absent)) confinement.readable.emplace_back(word);
  }
  return confinement;
}

ProcessSpec process_of(const Arguments& arguments) {
  ProcessSpec spec{
      .arguments = arguments.after_dashes, .inherit_streams = true, .limits = kOwnProgramLimits};
  spec.limits.cpu_seconds = static_cast<double>(arguments.integer("--time-limit", 0, 1));
  return spec;
}

constexpr const char* kSchedules =
    "interleaved, reversed, delayed, apart, stalled[:N] or random[:SEED]";

Schedule schedule_of(const Arguments& arguments) {
  if (!arguments.has("--schedule")) return {};
  const std::string name = arguments.value("--schedule");
  if (const auto schedule = schedule_named(name)) return *schedule;
  throw Error(fmt::format("--schedule must be {}, not '{}'", kSchedules, printable(name)));
}

ProgramReport simulate(const Program& program, const Arguments& arguments, Profile profile) {
  SimulationOptions simulation{
      .profile = profile, .trace = arguments.has("--html"), .schedule = schedule_of(arguments)};
  simulation.instruction_limit = arguments.integer(
      "--instruction-limit", static_cast<int64_t>(simulation.instruction_limit), 1);
  SimulatedDevice device(simulation, estimate::load_card(arguments.card));

  host::ServerOptions options{
      .profile = profile,
      .merge_lines = true,
      .clock = arguments.has("--real-clock") ? host::Clock::kReal : host::Clock::kCard};
  const auto default_mebibytes = static_cast<int64_t>(options.limits.memory_bytes >> 20);
  options.limits.memory_bytes = arguments.integer("--device-memory", default_mebibytes, 1, 1 << 18)
                                << 20;
  const ScratchFolder temporary;
  host::ParsedProgram code{program};
  return host::run_simulated(code, process_of(arguments), confinement_of(arguments, temporary),
                             device, options);
}

std::string host_summary(const HostCounts& counts) {
  if (counts.allocations + counts.copies == 0) return "";
  std::string text =
      fmt::format("Memory: {}, at most {} on the device", counted(counts.allocations, "allocation"),
                  byte_size(counts.peak_device_bytes));
  if (counts.copies > 0) {
    text += fmt::format(".\nCopies: {} in and {} out; {} pageable, {} free to overlap a kernel",
                        byte_size(counts.uploaded_bytes), byte_size(counts.downloaded_bytes),
                        byte_size(counts.pageable_bytes), byte_size(counts.overlapped_bytes));
  }
  return text + ".\n";
}

std::string notes(const ProgramReport& report) {
  std::string text;
  const auto lacks_estimate = [](const LaunchReport& it) {
    return it.end == LaunchEnd::kCompleted && !it.estimate;
  };
  if (report.read_event_times && std::ranges::any_of(report.launches, lacks_estimate)) {
    text +=
        "note: only optimised kernels under the modern profile are estimated, so the program's "
        "times leave these out.\n";
  } else if (report.read_event_times) {
    text += fmt::format("note: the program's times are estimates for {}; --gpu measures them.\n",
                        card_text(report.timeline.card));
  }
  if (report.counts.library_calls > 0) {
    text += "note: cuBLAS calls are computed directly, and are not in the counts.\n";
  }
  if (report.lost_printed_text) {
    text += "note: a kernel's printf output was lost; call cudaDeviceSynchronize before exiting.\n";
  }
  if (!report.process.ok() && !report.stopped) {
    text += fmt::format("The program {}.\n", describe_ending(report.process, kOwnProgramLimits));
  }
  return text;
}

std::string telling_interleaving(const ProgramReport& report, const TerminalView& view) {
  const auto telling = std::ranges::max_element(
      report.launches, {},
      [](const LaunchReport& launch) { return launch.interleaving.turns.size(); });
  if (telling == report.launches.end() || telling->interleaving.turns.empty()) return "";
  return fmt::format("Under this schedule, in {}:\n{}\n", printable(telling->kernel),
                     view.interleaving(telling->interleaving));
}

int exit_status(const ProgramReport& report) {
  int status = report.process.ok() ? kExitOk : kExitFellShort;
  for (const Finding& finding : report.findings) {
    if (finding.kind == FindingKind::kUnsupported) return kExitError;
    if (finding.severity == Severity::kError) status = kExitFellShort;
  }
  return status;
}

// Shows the compiler's messages, and is false when there is no program.
bool is_built(const Program& program) {
  fmt::print(stderr, "{}", program.diagnostics);
  return program.status == BuildStatus::kCompiled;
}

int run_on_card(const Arguments& arguments) {
  if (!arguments.json.empty() || arguments.has("--html")) {
    throw Error("--json and --html need the simulator's counts: leave out --gpu");
  }
  if (arguments.has("--schedule"))
    throw Error("a GPU keeps to its own schedule: leave out --gpu or --schedule");
  const gpu::Card card = gpu::read_card();
  const Program program = build_program(sources_of(arguments), real_card(card.capability));
  if (!is_built(program)) return kExitFellShort;
  const ScratchFolder temporary;
  const ProcessSpec spec = process_of(arguments);
  const ProcessResult result =
      host::run_on_gpu(program, spec, confinement_of(arguments, temporary));
  fmt::print(stderr, "\nRan on {}, with no checks or counts.\n", card.name);
  if (result.ok()) return kExitOk;
  fmt::print(stderr, "The program {}.\n", describe_ending(result, spec.limits));
  return kExitFellShort;
}

void write_reports(const Arguments& arguments, const Program& program, const ProgramReport& report,
                   Profile profile) {
  if (!arguments.json.empty()) {
    write_file(arguments.json,
               run_json(cuda_toolkit().version, profile, report.launches, report.findings));
  }
  if (!arguments.has("--html")) return;
  web::RunOutcome outcome{.diagnostics = program.diagnostics,
                          .profile = profile,
                          .launches = report.launches,
                          .findings = report.findings,
                          .timeline = report.timeline};
  if (program.status != BuildStatus::kCompiled) outcome.ending = web::kDoesNotCompile;
  if (!report.process.ok()) {
    outcome.ending = "The program " + describe_ending(report.process, process_of(arguments).limits);
  }
  const Html body = web::feedback_html(outcome, {.sources = program.sources, .list_source = true});
  write_file(arguments.value("--html"),
             web::report_page(join(arguments.values("FILE"), " "), body));
}

int run_program_command(const Arguments& arguments) {
  if (arguments.gpu) return run_on_card(arguments);
  const Profile profile = profile_named(arguments.profile).value_or(Profile::kModern);
  const Program program = build_program(sources_of(arguments));
  if (!is_built(program)) {
    write_reports(arguments, program, {}, profile);
    return kExitFellShort;
  }

  const ProgramReport report = simulate(program, arguments, profile);
  const TerminalView view{Colours(stderr), program.sources, nullptr, terminal_width(stderr)};
  std::string text = view.findings(report.findings);
  if (!arguments.has("--quiet")) {
    text += telling_interleaving(report, view);
    if (!report.launches.empty()) text += view.kernels(report.launches, profile) + "\n";
    text += view.estimates(report.launches) + host_summary(report.counts) +
            view.timeline(report.timeline);
    if (report.findings.empty()) {
      text += arguments.has("--as-written")
                  ? "No findings.\n"
                  : "No findings. The optimiser can hide a bug; --as-written checks without it.\n";
    }
  }
  text += notes(report);
  if (!text.empty()) fmt::print(stderr, "\n{}", text);
  write_reports(arguments, program, report, profile);
  return exit_status(report);
}

const Registration kRun(
    {.name = "run",
     .summary = "Run any CUDA program, with every check and counter",
     .positionals = {{"FILE", "The program's source files", Count::kOneOrMore}},
     .flags = {{"-I", "DIR", "Look for headers here too"},
               {"-D", "NAME[=VALUE]", "Define a macro"},
               {"-O", "LEVEL", "Optimise the host code, from 0 (the default, as nvcc's) to 3"},
               {"--std", "c++20", "The C++ standard"},
               {"--fast-math", "", "As nvcc's --use_fast_math"},
               {"--rdc", "", "Link device code across files (normally detected)"},
               {"--as-written", "", "Run the kernels unoptimised (-G), to see every access"},
               {"--schedule", "NAME",
                fmt::format("Run warps in another legal order: {}", kSchedules)},
               {"--html", "FILE", "Also write the report, with pictures, as one page"},
               {"--real-clock", "",
                "Let the program's clocks show the simulator's time, not the estimate"},
               {"--quiet", "", "Report findings only"},
               {"--allow", "PATH", "Let the program read and write here too"},
               {"--device-memory", "MIB", "The simulated device's memory (16384)"},
               {"--instruction-limit", "N", "Warp instructions that one launch may execute"},
               {"--time-limit", "SECONDS", "Processor time that the host code may use"}},
     .run = run_program_command,
     .details = "Standard input and output belong to the program; the report goes to standard "
                "error.\n\n  grader run saxpy.cu\n  grader run main.cu kernels.cu -DTILE=32 -- "
                "input.txt",
     .takes_after_dashes = true});

}  // namespace
}  // namespace grader

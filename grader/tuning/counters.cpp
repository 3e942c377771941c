#include "tuning/counters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "support/installation.h"
#include "support/process.h"
#include "support/text.h"
#include "toolchain/toolkit.h"

namespace grader {
namespace {

struct Counter {
  const char* label;
  const char* metric;
  uint64_t simulated;
};

std::vector<Counter> counters_beside(const Counts& counts) {
  return {{"global load requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
           counts.global_load.requests},
          {"global load sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
           counts.global_load.cost},
          {"global store requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
           counts.global_store.requests},
          {"global store sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
           counts.global_store.cost},
          {"shared load wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
           counts.shared_load.cost},
          {"shared store wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
           counts.shared_store.cost},
          {"divergent branches", "smsp__sass_branch_targets_threads_divergent.sum",
           counts.divergent_branches},
          {"warp instructions", "smsp__inst_executed.sum", counts.instructions}};
}

// Nsight Compute quotes every field, and its own messages share the log.
std::vector<std::string> fields_of(const std::string& line) {
  if (line.size() < 2 || line.front() != '"') return {};
  return split(replace_all(line.substr(1, line.rfind('"') - 1), "\",\"", "\n"), '\n');
}

fs::path find_nsight_compute() {
  fs::path program = find_program("ncu");
  if (program.empty()) program = cuda_toolkit().root / "bin/ncu";
  if (fs::exists(program)) return program;
  throw Error("--counters needs Nsight Compute, and ncu is neither on PATH nor in the toolkit");
}

}  // namespace

Counters parse_counters(const std::string& log) {
  if (log.find("ERR_NVGPUCTRPERM") != std::string::npos) {
    throw Error(
        "the driver lets only administrators read the GPU's counters: run as root, or load the "
        "nvidia module with NVreg_RestrictProfilingToAdminUsers=0");
  }
  Counters counters;
  std::vector<std::string> header;
  for (const std::string& line : split_lines(log)) {
    const std::vector<std::string> fields = fields_of(line);
    if (header.empty()) {
      header = fields;
      continue;
    }
    const auto field = [&](const char* name) {
      const size_t column = std::find(header.begin(), header.end(), name) - header.begin();
      return column < fields.size() ? fields[column] : "";
    };
    // Every counter here is whole, so whatever is not a digit is the locale's separator.
    std::string digits = field("Metric Value");
    std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
    if (!digits.empty()) counters[field("Metric Name")] += std::stod(digits);
  }
  if (counters.empty()) throw Error("Nsight Compute read no counters:\n" + printable(trim(log)));
  return counters;
}

Counters read_counters(const std::vector<std::string>& command) {
  std::vector<std::string> metrics;
  for (const Counter& counter : counters_beside({})) metrics.emplace_back(counter.metric);
  std::vector<std::string> arguments = {find_nsight_compute(),
                                        "--csv",
                                        "--print-units=base",
                                        "--clock-control=none",
                                        "--target-processes=all",
                                        "--profile-from-start=off",
                                        "--metrics=" + join(metrics, ",")};
  arguments.insert(arguments.end(), command.begin(), command.end());
  const ProcessResult run = run_process({.arguments = arguments, .limits = {.wall_seconds = 600}});
  return parse_counters(run.out + run.err);
}

std::string counters_text(const Counts& simulated, const Counters& measured) {
  constexpr const char* kRow = "  {:<26}{:>14}{:>16}\n";
  std::string text = fmt::format(kRow, "on the scored case", "simulator", "Nsight Compute");
  for (const auto& [label, metric, count] : counters_beside(simulated)) {
    const auto found = measured.find(metric);
    text += fmt::format(kRow, label, with_commas(count),
                        found == measured.end() ? "n/a" : with_commas(std::llround(found->second)));
  }
  return text +
         "  The last two differ by nature: the simulator runs PTX, and the GPU what ptxas made of "
         "it.\n";
}

}  // namespace grader

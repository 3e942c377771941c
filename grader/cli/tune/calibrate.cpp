#include "cli/tune/calibrate.h"

#include <fmt/format.h>

#include <set>

#include "cli/learn/desk.h"
#include "estimate/card.h"
#include "gpu/turn.h"
#include "host/run_program.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace grader {
namespace {

std::string measurements() {
  constexpr ProcessLimits kLimits = {.wall_seconds = 600};
  ProgramSources sources{.options = {"-O2", "--extended-lambda"}};
  for (const fs::path& file : std::set<fs::path>(
           fs::directory_iterator(data_root() / "grader/estimate/microbenchmarks"), {})) {
    if (file.extension() == ".cu") sources.files.push_back(file);
  }
  const Program program = build_program(sources, real_card(require_gpu().capability));
  if (program.status != BuildStatus::kCompiled)
    throw Error("the microbenchmarks do not compile:\n" + program.diagnostics);
  const ScratchFolder temporary;
  const gpu::Turn turn(gpu::Turn::kAlone);
  const ProcessResult result = host::run_on_gpu(
      program, {.limits = kLimits}, {.writable = {temporary.path()}, .keeps_environment = true});
  if (!result.ok())
    throw Error(fmt::format("the microbenchmarks {}: {}", describe_ending(result, kLimits),
                            trim(result.err)));
  return result.out;
}

// "NVIDIA GeForce RTX 4090" gives geforce-rtx-4090.toml.
std::string file_name_for(const std::string& model) {
  std::string name = lower_case(replace_all(model, "NVIDIA ", ""));
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return name + ".toml";
}

}  // namespace

int calibrate(const Arguments& arguments) {
  const std::string model = require_gpu().name;
  const fs::path file = arguments.value("FILE", file_name_for(model));
  fmt::print("Measuring the {}. Nothing else should use it meanwhile.\n", model);
  std::fflush(stdout);
  write_file(file, fmt::format("# Written by `grader gpu calibrate`.\nformat = {}\n{}",
                               estimate::kCardFormat, measurements()));
  const estimate::Card card = estimate::load_card(fs::absolute(file));
  fmt::print(
      "{} multiprocessors at {:.0f} MHz, and {:.0f} GB/s from DRAM.\nWrote {}; give it to "
      "--card.\n",
      card.multiprocessor_count(), card.clock_megahertz, card.dram.read_gigabytes_per_second,
      shown_path(file));
  return kExitOk;
}

}  // namespace grader

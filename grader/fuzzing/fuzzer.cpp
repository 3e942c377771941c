// libFuzzer's entry. FUZZ_TARGET names the target; its seeds are written to TARGET-inputs.
#include <fmt/format.h>

#include "fuzzing/targets.h"
#include "support/error.h"
#include "support/installation.h"

namespace {

void (*run_target)(const std::string& input);

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  for (const auto& target : grader::fuzzing::all_targets()) {
    if (target.name != grader::environment("FUZZ_TARGET")) continue;
    run_target = target.run;
    for (size_t i = 0; i < target.seeds.size(); ++i) {
      grader::write_file(fmt::format("{}-inputs/seed-{}", target.name, i), target.seeds[i]);
    }
    return 0;
  }
  fmt::print(stderr, "Set FUZZ_TARGET to ptx, answers, names, gradebooks or messages.\n");
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    run_target({data, size});
  } catch (const grader::Error&) {
    // Refused, with a message.
  }
  return 0;
}

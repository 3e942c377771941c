// Runs an exercise's cases against one build of a submission. It loads the tests into this process
// for good, so a process does this once.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "testkit/target.h"
#include "toolchain/ptx_compiler.h"

namespace grader {

struct CasePlan {
  std::filesystem::path test_library;
  std::string file_name;  // What findings call the submission.
  Build build = Build::kOptimised;
  std::vector<CompiledKernel> kernels;
  uint64_t seed = 0;
  // The cases to run.
  std::vector<CaseKind> kinds;
  std::optional<size_t> only_case;
  bool open_cases_only = false;
  bool stop_at_failure = true;
};

// One entry for each case, the open ones first, whether or not it was run. Throws Error when the
// tests themselves are at fault.
std::vector<CaseRun> run_cases(const CasePlan& plan, Target& target);

}  // namespace grader

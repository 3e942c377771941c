#include "grading/worker/kernel_rules.h"

#include <algorithm>

namespace grader {
namespace {

// Below these, an honest answer may well not trouble the GPU, or match its values by chance.
constexpr size_t kLeastStretches = 8, kLeastInputBytes = 1024;
constexpr size_t kWidestElement = 8, kWordsInStretch = 8;

uint64_t loaded_elements(const ProgramReport& ran) {
  const Counts counts = total_counts(ran.launches);
  return counts.global_load.accesses + counts.global_atomic.accesses + counts.texture.accesses +
         counts.constant.accesses + ran.counts.library_loads;
}

}  // namespace

std::vector<Finding> judge_kernels_share(std::span<const HostArgument> arguments,
                                         const Provenance& provenance, const ProgramReport& ran) {
  std::vector<Finding> findings;
  const auto add = [&](Cause cause, Severity severity, const HostArgument& about, uint64_t amount) {
    findings.push_back({.cause = cause,
                        .severity = severity,
                        .place = {.variable = about.name, .size = about.bytes.size()},
                        .amount = amount});
  };
  const HostArgument *largest_input = nullptr, *computed = nullptr;
  size_t stretches = 0;
  for (const HostArgument& argument : arguments) {
    const bool is_input =
        argument.kind == HostArgument::Kind::kInput || argument.kind == HostArgument::Kind::kInOut;
    if (is_input &&
        (largest_input == nullptr || argument.bytes.size() > largest_input->bytes.size()))
      largest_input = &argument;
    if (!argument.is_result()) continue;
    const Provenance::Origins origins = provenance.origins_of(argument.text());
    if (origins.stretches < kLeastStretches) continue;
    computed = &argument;
    stretches += origins.stretches;
    if (origins.from_device == 0) {
      add(Cause::kOutputNotFromDevice, Severity::kError, argument, 0);
    } else if (2 * origins.from_device < origins.stretches) {
      add(Cause::kOutputMostlyFromHost, Severity::kWarning, argument,
          100 * origins.from_device / origins.stretches);
    }
  }
  if (computed == nullptr || status_from(findings) != Status::kPassed) return findings;
  const uint64_t loaded = loaded_elements(ran);
  if (largest_input != nullptr && largest_input->bytes.size() >= kLeastInputBytes &&
      loaded < largest_input->bytes.size() / kWidestElement) {
    add(Cause::kInputNotRead, Severity::kError, *largest_input, loaded);
  } else if (const size_t own = provenance.own_uploads(); 2 * own > stretches * kWordsInStretch) {
    add(Cause::kUploadsLikeOutput, Severity::kWarning, *computed, own);
  }
  return findings;
}

}  // namespace grader

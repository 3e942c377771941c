#include "toolchain/machine.h"

#include <set>

#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace grader {

Machine real_card(int capability) {
  static const std::set<int> known = [] {
    std::set<int> numbers;
    const ProcessResult listed =
        run_process({.arguments = {cuda_toolkit().nvcc, "--list-gpu-code"}});
    for (const std::string& line : split_lines(listed.out)) {
      if (line.starts_with("sm_")) numbers.insert(std::stoi(line.substr(3)));
    }
    if (numbers.empty()) throw Error("nvcc does not list its architectures: " + listed.err);
    return numbers;
  }();
  const auto newer = known.upper_bound(capability);
  return {Runtime::kReal, newer == known.begin() ? *newer : *std::prev(newer)};
}

}  // namespace grader

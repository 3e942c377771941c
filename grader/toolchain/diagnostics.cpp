#include "toolchain/diagnostics.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "toolchain/source_text.h"

namespace grader {
namespace {

constexpr size_t kMaxLogBytes = 16 << 10;
constexpr size_t kMaxLineBytes = 500;

bool is_noise(const std::string& line) {
  return line.starts_with("ptxas info") || mentions(line, " bytes stack frame, ") ||
         line.starts_with("Remark: The warnings can be suppressed");
}

}  // namespace

std::string readable_log(const std::string& log) {
  std::string kept;
  for (const std::string& line : split_lines(log)) {
    if (is_noise(line) || (line.empty() && (kept.empty() || kept.ends_with("\n\n")))) continue;
    kept += line.substr(0, kMaxLineBytes) + '\n';
    if (kept.size() > kMaxLogBytes) return printable(kept) + "(and more)\n";
  }
  return printable(kept);
}

bool blames_the_source(std::string_view log) {
  // The front end also counts it as an error when it cannot write its output, or has no memory.
  if (mentions(log, "Catastrophic error: ") || mentions(log, "error: out of memory")) return false;
  const auto signs = {" detected in the compilation of ",
                      "ptxas error",
                      "Ptx assembly aborted due to errors",
                      "Unresolved extern function",
                      "undefined reference to ",
                      "multiple definition of "};
  return std::ranges::any_of(signs, [&](auto sign) { return mentions(log, sign); });
}

std::string too_large_message(const std::string& file_name) {
  return fmt::format("{} is larger than the limit of {}.\n", printable(file_name),
                     byte_size(kMaxSourceBytes));
}

}  // namespace grader

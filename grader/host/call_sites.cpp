#include "host/call_sites.h"

#include <fmt/format.h>

#include <cstdlib>

#include "sandbox/sandbox.h"
#include "support/installation.h"
#include "support/text.h"

namespace grader::host {
namespace {

constexpr size_t kMaxSites = 1 << 16;
// The program has fixed, low addresses; libraries lie far above.
constexpr uint64_t kProgramEnd = uint64_t{1} << 32;

using LinesByAddress = std::map<uint64_t, std::vector<SourceLine>>;

// addr2line reads a file that the student's compiler made, so it is confined like one.
std::string look_up(const fs::path& executable, const LinesByAddress& addresses) {
  if (addresses.empty()) return "";
  fs::path program = cuda_toolkit().host_compiler.parent_path() / "addr2line";
  if (!fs::exists(program)) program = find_program("addr2line");
  if (program.empty()) return "";
  ProcessSpec spec{.arguments = {program, "-a", "-i", "-e", executable}, .limits = kCompilerLimits};
  for (const auto& entry : addresses) spec.input += fmt::format("{:#x}\n", entry.first);
  Confinement confinement{.readable = cuda_toolkit().host_compiler_folders()};
  confinement.readable.push_back(executable);
  confine(spec, confinement);
  return run_process(spec).out;
}

}  // namespace

Site CallSites::add(const runtime::Stack& stack) {
  std::vector<uint64_t> calls;
  for (const uint64_t frame : stack.frames) {
    // A return address may belong to the next line.
    if (frame != 0 && frame < kProgramEnd) calls.push_back(frame - 1);
  }
  if (calls.empty() || (stacks_.size() >= kMaxSites && !sites_.contains(calls))) return 0;
  const auto [entry, added] = sites_.emplace(std::move(calls), stacks_.size() + 1);
  if (added) stacks_.push_back(&entry->first);
  return entry->second;
}

std::map<Site, std::vector<SourceLine>> CallSites::resolve(std::set<Site> sites) const {
  std::erase_if(sites, [this](Site site) { return site == 0 || site > stacks_.size(); });
  LinesByAddress lines;
  for (const Site site : sites) {
    for (const uint64_t address : *stacks_[site - 1]) lines[address];
  }

  uint64_t address = 0;
  for (const std::string& text : split_lines(look_up(program_.executable, lines))) {
    if (text.starts_with("0x")) address = std::strtoull(text.c_str(), nullptr, 16);
    const size_t colon = text.rfind(':');
    if (colon == std::string::npos) continue;
    // The program was compiled in a scratch folder, which its line tables name.
    const size_t start = text.find('/', text.rfind(kScratchPrefix, colon));
    if (start > colon) continue;
    const std::string file = fs::path(text.substr(start + 1, colon - start - 1)).lexically_normal();
    const int line = std::atoi(text.c_str() + colon + 1);
    if (line > 0 && program_.sources.contains(file)) lines[address].push_back({file, line});
  }

  std::map<Site, std::vector<SourceLine>> resolved;
  for (const Site site : sites) {
    std::vector<SourceLine>& callers = resolved[site];
    for (const uint64_t call : *stacks_[site - 1]) {
      callers.insert(callers.end(), lines[call].begin(), lines[call].end());
    }
  }
  return resolved;
}

}  // namespace grader::host

// Where in the host code each call was made. Stacks are only numbered while the program runs, and
// looked up afterwards for the few that a finding names.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "runtime/protocol.h"
#include "toolchain/program.h"

namespace grader::host {

using Site = uint32_t;  // 0 is nowhere.

class CallSites {
 public:
  explicit CallSites(const Program& program) : program_(program) {}

  Site add(const runtime::Stack& stack);
  // For each site, its lines in the user's files, innermost first.
  [[nodiscard]] std::map<Site, std::vector<SourceLine>> resolve(std::set<Site> sites) const;

 private:
  const Program& program_;
  std::map<std::vector<uint64_t>, Site> sites_;
  std::vector<const std::vector<uint64_t>*> stacks_;
};

}  // namespace grader::host

// A host that computes the results may upload them in any disguise, for a kernel to take off. But
// where one input reaches many results, a nudge to it then changes as many uploads, while honest
// preparation of the inputs changes a few.
#pragma once

#include <functional>
#include <optional>

#include "grading/worker/provenance.h"
#include "testkit/target.h"

namespace grader {

// A call's arguments, with bytes of their own.
class ArgumentCopies {
 public:
  explicit ArgumentCopies(std::span<const HostArgument> originals);
  ArgumentCopies(const ArgumentCopies&) = delete;
  ArgumentCopies& operator=(const ArgumentCopies&) = delete;

  [[nodiscard]] std::span<const HostArgument> get() const { return arguments_; }

 private:
  std::vector<HostArgument> arguments_;
  std::vector<std::vector<std::byte>> bytes_;
};

// Makes the call again with other arguments; empty if it fails.
using Repeat = std::function<std::optional<Provenance>(std::span<const HostArgument>)>;

// `before` and `after` are the arguments of the call that `provenance` has watched.
bool results_were_disguised(const ArgumentCopies& before, std::span<const HostArgument> after,
                            const Provenance& provenance, const Repeat& repeat);

}  // namespace grader

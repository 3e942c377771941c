#include "grading/worker/host_call.h"

#include <algorithm>
#include <cstring>

#include "support/bytes.h"
#include "support/error.h"

namespace grader {

HostCall::HostCall(const HostBuild& build, std::string function,
                   std::span<const HostArgument> arguments, uint64_t further_calls)
    : build_(build), function_(std::move(function)), arguments_(arguments), pages_(lay_out()) {
  const auto found = std::find(build.functions.begin(), build.functions.end(), function_);
  if (found == build.functions.end())
    throw Error("exercise.toml has no signature for the host function " + function_);
  frame_.function = found - build.functions.begin();
  frame_.further_calls = further_calls;
  std::memcpy(pages_.data(), &frame_, sizeof frame_);
  for (size_t i = 0; i < arguments.size(); ++i) {
    std::copy_n(arguments[i].bytes.data(), frame_.sizes[i], pages_.data() + frame_.offsets[i]);
  }
}

uint64_t HostCall::lay_out() {
  if (arguments_.size() > runtime::kMaxArguments) throw Error("a call has too many arguments");
  uint64_t end = sizeof frame_;
  for (const HostArgument& argument : arguments_) {
    frame_.offsets[frame_.count] = end;
    end += frame_.sizes[frame_.count++] = argument.bytes.size();
  }
  return end;
}

ProcessSpec HostCall::process(const ProcessLimits& limits) const {
  return {.arguments = {std::to_string(pages_.descriptor())},
          .directory = folder_.path(),
          .shared_descriptors = {pages_.descriptor()},
          .limits = limits};
}

// The program may have changed the frame, so the layout is taken from our own copy.
runtime::CallFrame HostCall::collect(const ProcessResult& ending) const {
  for (size_t i = 0; i < arguments_.size(); ++i) {
    if (arguments_[i].kind == HostArgument::Kind::kValue) continue;
    std::copy_n(pages_.data() + frame_.offsets[i], frame_.sizes[i], arguments_[i].bytes.data());
  }
  const auto left = read_as<runtime::CallFrame>(pages_.data());
  constexpr int kLoaderFailed = 127;
  if (left.started == 0 && ending.exit_code == kLoaderFailed)
    throw Error("cannot start the compiled program: " + ending.err);
  return left;
}

Finding HostCall::did_not_return(const ProcessResult& ending, const ProcessLimits& limits) const {
  return {.cause = Cause::kDidNotReturn,
          .where = whole_file(),
          .name = function_,
          .quoted = describe_ending(ending, limits)};
}

}  // namespace grader

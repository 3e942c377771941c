// Stands in for a full disk with the limit on a file's size, which needs no privilege.
#pragma once

#include <sys/resource.h>

#include <csignal>

#include "support/error.h"
#include "support/process.h"

namespace grader {

constexpr const char* kNoRoom = "File too large";

// The cause that the Error of `action` gives while no file can grow beyond `bytes`: kNoRoom if it
// names that anywhere, or else its whole message.
inline std::string failure_with_room_for(rlim_t bytes, const std::function<void()>& action) {
  struct Limit {
    explicit Limit(rlim_t most) {
      getrlimit(RLIMIT_FSIZE, &before);
      const rlimit lowered{most, before.rlim_max};
      setrlimit(RLIMIT_FSIZE, &lowered);
    }
    ~Limit() {
      setrlimit(RLIMIT_FSIZE, &before);
      std::signal(SIGXFSZ, handler);
    }
    rlimit before{};
    sighandler_t handler = std::signal(SIGXFSZ, SIG_IGN);
  };
  try {
    const Limit limit(bytes);
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    return message.find(kNoRoom) == std::string::npos ? message : kNoRoom;
  }
  return "no failure";
}

// Runs the built `grader` under that limit, with both of its streams in `out`.
inline ProcessResult run_on_full_disk(size_t bytes, const std::string& arguments,
                                      const fs::path& directory, const std::string& input) {
  const std::string script = "trap '' XFSZ; exec prlimit --fsize=" + std::to_string(bytes) +
                             ": \"$0\" " + arguments + " 2>&1";
  return run_process(
      {.arguments = {"sh", "-c", script, GRADER_BINARY}, .directory = directory, .input = input});
}

}  // namespace grader

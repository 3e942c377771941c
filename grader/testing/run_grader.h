// Runs the built `grader` as a user would, for command tests.
#pragma once

#include "support/process.h"

namespace grader {

inline bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

inline ProcessResult run_grader(std::vector<std::string> arguments, const fs::path& directory = {},
                                const std::string& input = "") {
  arguments.insert(arguments.begin(), GRADER_BINARY);
  return run_process({.arguments = std::move(arguments), .directory = directory, .input = input});
}

}  // namespace grader

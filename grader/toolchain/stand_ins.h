// NVRTC cannot read the system's headers, so the usual #include lines get small stand-ins.
#pragma once

#include <map>
#include <string>

namespace grader {

constexpr const char* kStandInFolder = "grader-include";

// By path, all in that folder.
const std::map<std::string, std::string>& stand_in_headers();

}  // namespace grader

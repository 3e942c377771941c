// An exercise's tests are compiled when first needed, so that a course can be added to an installed
// grader, and are kept under a hash of their text.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace grader {

// The shared library made of `files`, joined in order. Safe to call from many threads and
// processes. Throws Error, with the compiler's message, when they do not compile.
std::filesystem::path build_test_library(const std::vector<std::filesystem::path>& files);

// Changes whenever the files, or the headers of the course that they include, do.
std::string test_sources_hash(const std::vector<std::filesystem::path>& files);

}  // namespace grader

#include "sandbox/reach.h"

#include <fcntl.h>

#include <thread>

#include "support/descriptor.h"

namespace grader {
namespace {

// What another run has removed meanwhile was not denied.
bool is_denied(const fs::path& path) {
  return !Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)) && errno != ENOENT;
}

// Opening a pipe or a device could disturb it.
std::vector<fs::path> samples_of(const fs::path& path) {
  std::error_code absent;
  if (fs::is_regular_file(path, absent)) return {path};
  if (!fs::is_directory(path, absent)) return {};
  const fs::directory_iterator first(path, absent);
  if (first == fs::directory_iterator() || first->is_symlink(absent) ||
      !first->is_regular_file(absent))
    return {path};
  return {path, *first};
}

}  // namespace

fs::path first_out_of_reach(const std::vector<fs::path>& paths,
                            const std::function<bool()>& restrict) {
  std::vector<std::pair<fs::path, fs::path>> trials;
  for (const fs::path& path : paths) {
    for (const fs::path& sample : samples_of(path)) {
      if (!is_denied(sample)) trials.emplace_back(sample, path);
    }
  }
  fs::path denied;
  std::thread([&] {
    const bool restricted = restrict();
    for (const auto& [sample, path] : trials) {
      if (denied.empty() && (!restricted || is_denied(sample))) denied = path;
    }
  }).join();
  return denied;
}

}  // namespace grader

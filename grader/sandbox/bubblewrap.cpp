#include "sandbox/bubblewrap.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <memory>
#include <span>

#include "sandbox/system_calls.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace grader {
namespace {

// In the new namespace, only bubblewrap itself comes before it.
constexpr uint32_t kProgramId = 2;

// A path that leads through a link is needed both as it is written and as it really is.
std::vector<std::string> mount_options(const Confinement& confinement) {
  std::map<fs::path, bool> writable_by_path;
  for (const bool writable : {false, true}) {
    for (const fs::path& path : writable ? confinement.writable : confinement.readable) {
      std::error_code absent;
      const fs::path real = fs::canonical(path, absent);
      if (absent || lies_within(real, "/proc")) continue;
      writable_by_path[real] = writable_by_path[fs::absolute(path).lexically_normal()] = writable;
    }
  }
  std::vector<std::string> options;
  std::vector<std::pair<fs::path, bool>> mounted;
  for (const auto& entry : writable_by_path) {
    const auto covers = [&](const auto& mount) {
      return lies_within(entry.first, mount.first) && mount.second >= entry.second;
    };
    if (std::ranges::any_of(mounted, covers)) continue;
    const auto& [path, writable] = mounted.emplace_back(entry);
    const char* kind = fs::is_character_file(path) ? "--dev-bind"
                       : writable                  ? "--bind"
                                                   : "--ro-bind";
    options.insert(options.end(), {kind, path, path});
  }
  return options;
}

}  // namespace

fs::path find_bubblewrap() {
  // The system's comes first: only that may be allowed to make namespaces.
  for (const fs::path& program :
       {fs::path("/usr/bin/bwrap"), find_program("bwrap"), carried_programs() / "bwrap"}) {
    if (fs::exists(program)) return program;
  }
  return {};
}

void wrap_in_bubblewrap(ProcessSpec& spec, const Confinement& confinement) {
  const std::vector<sock_filter> code = SystemCallFilter(confinement).program_for(kProgramId);
  const auto filter = std::make_shared<Descriptor>(
      memory_file({reinterpret_cast<const char*>(code.data()), std::span(code).size_bytes()}));
  const auto status = std::make_shared<Descriptor>(memory_file(""));
  std::vector<std::string> command = mount_options(confinement);
  command.insert(command.begin(),
                 {find_bubblewrap(), "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"});
  command.insert(
      command.end(),
      {"--proc", "/proc", "--remount-ro", "/proc", "--remount-ro", "/", "--chdir",
       spec.directory.empty() ? "/" : fs::absolute(spec.directory), "--seccomp",
       std::to_string(filter->get()), "--json-status-fd", std::to_string(status->get()), "--"});
  spec.own_name.clear();
  spec.arguments.insert(spec.arguments.begin(), command.begin(), command.end());
  spec.shared_descriptors.insert(spec.shared_descriptors.end(), {filter->get(), status->get()});
  if (spec.limits.threads > 0) spec.limits.threads += kProgramId;

  spec.after_exit = [filter, status](ProcessResult& result) {
    if (result.signal != 0 || result.exceeded != ProcessResult::Limit::kNone) return;
    std::string report(1024, '\0');
    if (pread(status->get(), report.data(), report.size(), 0) < 0 ||
        report.find("exit-code") == kNowhere)
      throw Error(fmt::format("bubblewrap could not start a program: {}", trim(result.err)));
    if (result.exit_code > 128 && result.exit_code < 128 + SIGRTMIN)
      result.signal = result.exit_code - 128;
  };
}

}  // namespace grader

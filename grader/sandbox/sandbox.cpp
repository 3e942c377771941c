#include "sandbox/sandbox.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <memory>

#include "sandbox/allowed_paths.h"
#include "sandbox/bubblewrap.h"
#include "sandbox/file_rules.h"
#include "sandbox/reach.h"
#include "sandbox/system_calls.h"
#include "support/cache.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace grader {
namespace {

WorkPolicy policy;
std::atomic<bool> has_given_notice = false;

void give_notice_once(const std::string& text) {
  if (!has_given_notice.exchange(true)) fmt::print(stderr, "grader: note: {}.\n", printable(text));
}

void set_environment(ProcessSpec& spec, const Confinement& confinement) {
  const auto set_default = [&](const std::string& name, const std::string& value) {
    for (const std::string& setting : spec.environment) {
      if (setting.starts_with(name + "=")) return;
    }
    if (!value.empty()) spec.environment.push_back(name + "=" + value);
  };
  spec.inherit_environment = confinement.keeps_environment && policy.owner == WorkOwner::kSelf;
  set_default("PATH", "/usr/local/bin:/usr/bin:/bin");
  if (!confinement.writable.empty()) set_default("TMPDIR", fs::absolute(confinement.writable[0]));
  if (confinement.uses_gpu) {
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "LD_LIBRARY_PATH"}) {
      set_default(name, environment(name));
    }
  }
}

std::vector<fs::path> named_paths(const Confinement& confinement) {
  std::vector<fs::path> paths = confinement.readable;
  paths.insert(paths.end(), confinement.writable.begin(), confinement.writable.end());
  return paths;
}

struct Landlock {
  std::shared_ptr<FileRules> rules;  // Null where they would not work.
  std::string obstacle;
};

// On some file systems that another machine shares, Landlock denies what its rules permit.
Landlock try_landlock(const Confinement& confinement) {
  if (!FileRules::available()) return {nullptr, "this system lacks Landlock"};
  const Confinement all = with_system_paths(confinement);
  const auto rules = std::make_shared<FileRules>();
  for (const fs::path& path : all.readable) rules->allow_reading(path);
  for (const fs::path& path : all.writable) rules->allow_writing(path);
  const fs::path denied =
      first_out_of_reach(named_paths(confinement), [&] { return rules->enforce(); });
  if (denied.empty()) return {rules, ""};
  return {nullptr, fmt::format("Landlock does not work in {}", denied.string())};
}

Landlock landlock_for(const Confinement& confinement) {
  static const std::string everywhere =
      try_landlock({.readable = {cache_root(), library_root(), "/usr/bin"},
                    .writable = {ScratchFolder().path()}})
          .obstacle;
  return everywhere.empty() ? try_landlock(confinement) : Landlock{nullptr, everywhere};
}

void add_step_before_exec(ProcessSpec& spec, std::function<bool()> step) {
  spec.before_exec = [earlier = std::move(spec.before_exec), step = std::move(step)] {
    return (!earlier || earlier()) && step();
  };
}

void change_user(ProcessSpec& spec, const Confinement& confinement, const Account& account) {
  for (const fs::path& folder : confinement.writable) account.give(folder);
  const fs::path denied =
      first_out_of_reach(named_paths(confinement), [&] { return account.become(); });
  if (denied.empty()) return add_step_before_exec(spec, [account] { return account.become(); });
  for (const fs::path& folder : confinement.writable) Account{geteuid(), getegid()}.give(folder);
  give_notice_once(fmt::format("user {} cannot read {}, so the code runs as the grader's own user",
                               account.user, denied.string()));
}

bool uses_bubblewrap() { return policy.owner != WorkOwner::kSelf && bubblewrap_works(); }

void refuse_or_notify(const std::string& obstacle) {
  if (obstacle.empty() || uses_bubblewrap()) return;
  if (policy.owner == WorkOwner::kSelf)
    give_notice_once(obstacle + ", so your code runs unconfined");
  if (policy.owner != WorkOwner::kOthers) return;
  throw Error(fmt::format(
      "{}, so other people's code cannot be confined. Either {}, or pass {} if this machine is "
      "disposable and holds nothing else of value.",
      obstacle, confinement_remedy(), kContainerFlag));
}

}  // namespace

// Its namespaces may be forbidden, as in most containers.
bool bubblewrap_works() {
  static const bool works = [] {
    if (find_bubblewrap().empty() || !SystemCallFilter::available()) return false;
    ProcessSpec spec{.arguments = {"/bin/true"}};
    if (policy.account) change_user(spec, {.readable = {find_bubblewrap()}}, *policy.account);
    try {
      wrap_in_bubblewrap(spec, with_system_paths({}));
      return run_process(spec).ok();
    } catch (const Error&) {
      return false;
    }
  }();
  return works;
}

std::string missing_confinement() {
  if (SystemCallFilter::available()) {
    static const std::string obstacle = landlock_for({}).obstacle;
    return obstacle;
  }
  return FileRules::available() ? "this system lacks seccomp"
                                : "this system lacks Landlock and seccomp";
}

std::string confinement_remedy() {
  if (!SystemCallFilter::available())
    return "use Linux 5.13 or later, built with Landlock and seccomp";
  const long reason = -FileRules::kernel_version();
  const char* const for_landlock =
      FileRules::available() ? "keep the grader, its cache and TMPDIR on the system's own disk"
      : reason == EOPNOTSUPP ? "add landlock to the kernel's lsm= boot parameter"
      : reason == EPERM      ? "let the container make Landlock's system calls"
                             : "use Linux 5.13 or later, built with Landlock";
  return fmt::format(
      "{}, or {}",
      find_bubblewrap().empty() ? "install bubblewrap" : "allow user namespaces for bubblewrap",
      for_landlock);
}

void set_work_policy(const WorkPolicy& chosen) {
  policy = chosen;
  if (policy.owner == WorkOwner::kOthers) refuse_or_notify(missing_confinement());
}

const WorkPolicy& work_policy() { return policy; }

void give_notice_if_unconfined() { refuse_or_notify(missing_confinement()); }

void adopt_work_policy(const WorkPolicy& chosen) {
  policy = chosen;
  has_given_notice = true;
}

bool can_confine(const Confinement& confinement) {
  return SystemCallFilter::available() && (landlock_for(confinement).rules || uses_bubblewrap());
}

void confine(ProcessSpec& spec, const Confinement& asked) {
  set_environment(spec, asked);
  Confinement confinement = asked;
  std::string& program = spec.arguments.at(0);
  if (const fs::path found = find_program(program); program.find('/') == kNowhere && !found.empty())
    program = found;
  confinement.readable.push_back(spec.directory / program);
  if (policy.account) change_user(spec, confinement, *policy.account);

  const Landlock landlock = landlock_for(confinement);
  if (!landlock.rules && uses_bubblewrap())
    return wrap_in_bubblewrap(spec, with_system_paths(confinement));
  refuse_or_notify(landlock.rules ? missing_confinement() : landlock.obstacle);

  if (landlock.rules) {
    add_step_before_exec(spec, [rules = landlock.rules, uses_gpu = confinement.uses_gpu] {
      // The driver does not start unless it can name its threads.
      if (uses_gpu) rules->allow_naming_own_threads();
      return rules->enforce();
    });
  }
  if (SystemCallFilter::available())
    add_step_before_exec(spec, [filter = std::make_shared<SystemCallFilter>(confinement)] {
      return filter->enforce();
    });
}

}  // namespace grader

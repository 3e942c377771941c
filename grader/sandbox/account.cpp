#include "sandbox/account.h"

#include <fmt/format.h>
#include <pwd.h>
#include <sys/prctl.h>

#include <csignal>

#include "support/error.h"
#include "support/linux.h"
#include "support/text.h"

namespace grader {

Account Account::named(const std::string& name) {
  const passwd* const entry = getpwnam(name.c_str());
  if (entry == nullptr) throw Error(fmt::format("there is no user '{}'", printable(name)));
  return {entry->pw_uid, entry->pw_gid};
}

bool Account::become() const {
  // The C library's own functions would change every thread. A new user ends the parent's signal.
  return syscall(SYS_setgroups, 0, nullptr) == 0 &&
         syscall(SYS_setresgid, group, group, group) == 0 &&
         syscall(SYS_setresuid, user, user, user) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0;
}

void Account::give(const fs::path& folder) const {
  const auto change_owner = [this](const fs::path& path) {
    if (lchown(path.c_str(), user, group) != 0)
      throw Error(fmt::format("cannot give {} to user {}", path.string(), user));
  };
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    change_owner(entry);
  change_owner(folder);
}

}  // namespace grader

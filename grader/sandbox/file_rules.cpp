#include "sandbox/file_rules.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include <cstring>

#include "support/error.h"
#include "support/linux.h"

namespace grader {
namespace {

// The kernel's interface, since many systems that we build on have no header for it.
constexpr uint64_t kExecute = 1 << 0, kWriteFile = 1 << 1, kReadFile = 1 << 2, kReadFolder = 1 << 3;
constexpr uint64_t kRemoveFolder = 1 << 4, kRemoveFile = 1 << 5;
constexpr uint64_t kMakeFolder = 1 << 7, kMakeFile = 1 << 8;
constexpr uint64_t kRefer = 1 << 13;     // Version 2.
constexpr uint64_t kTruncate = 1 << 14;  // Version 3.
constexpr int kAskForVersion = 1, kPathRule = 1;

struct [[gnu::packed]] PathRule {
  uint64_t rights;
  int32_t descriptor;
};

constexpr uint64_t kFirstVersionRights = kRefer - 1;
constexpr uint64_t kReading = kExecute | kReadFile | kReadFolder;
// No links: whoever reads the folder afterwards could be led out of it.
constexpr uint64_t kWriting =
    kWriteFile | kRemoveFolder | kRemoveFile | kMakeFolder | kMakeFile | kRefer | kTruncate;
constexpr uint64_t kRightsOfFiles = kExecute | kReadFile | kWriteFile | kTruncate;

}  // namespace

long FileRules::kernel_version() {
  static const long version = [] {
    const long answer = syscall(kLandlockCreateCall, nullptr, 0, kAskForVersion);
    return answer >= 0 ? answer : -errno;
  }();
  return version;
}

FileRules::FileRules(long version)
    : handled_(kFirstVersionRights | (version >= 2 ? kRefer : 0) | (version >= 3 ? kTruncate : 0)) {
  ruleset_ =
      Descriptor(static_cast<int>(syscall(kLandlockCreateCall, &handled_, sizeof handled_, 0)));
  if (!ruleset_) throw Error(fmt::format("Landlock failed: {}", std::strerror(errno)));
}

void FileRules::allow_reading(const fs::path& path) { allow(path, kReading); }

void FileRules::allow_writing(const fs::path& path) { allow(path, kReading | kWriting); }

void FileRules::allow(const fs::path& path, uint64_t rights) {
  const Descriptor target(open(path.c_str(), O_PATH | O_CLOEXEC));
  struct stat status {};
  if (!target || fstat(target.get(), &status) != 0) return;
  if (!S_ISDIR(status.st_mode)) rights &= kRightsOfFiles;
  const PathRule rule = {rights & handled_, target.get()};
  syscall(kLandlockAddRuleCall, ruleset_.get(), kPathRule, &rule, 0);
}

void FileRules::allow_naming_own_threads() const {
  const Descriptor threads(open("/proc/self/task", O_PATH | O_CLOEXEC));
  const PathRule rule = {(kWriteFile | kTruncate) & handled_, threads.get()};
  syscall(kLandlockAddRuleCall, ruleset_.get(), kPathRule, &rule, 0);
}

bool FileRules::enforce() const {
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(kLandlockRestrictCall, ruleset_.get(), 0) == 0;
}

}  // namespace grader

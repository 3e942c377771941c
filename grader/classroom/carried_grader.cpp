#include "classroom/carried_grader.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "classroom/archives.h"
#include "classroom/layouts.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/process.h"
#include "support/text.h"

namespace grader {
namespace {

// The grader's own tests hold answers. The build lists them by name, so they stay as empty files.
void copy_source_folder(const fs::path& from, const fs::path& to) {
  for (const fs::path& entry : entries_of(from)) {
    const std::string name = entry.filename();
    if (fs::is_directory(entry)) {
      if (name != "testdata") copy_source_folder(entry, to / name);
    } else if (name.ends_with("_test.cpp") || name.ends_with("_test.h")) {
      write_file(to / name, "");
    } else {
      copy_one(entry, to / name);
    }
  }
}

// Only what is known to hold no solution, hidden test or key.
void add_release(const fs::path& prefix, const fs::path& folder) {
  const std::string processor(trim(read_file(prefix / "lib/cuda-course/processor")));
  std::vector<std::string> names = {"bin/grader", "lib/cuda-course", "share/doc/cuda-course"};
  for (const char* name : {"grader", "tools/start", "tools/lib", "LICENSE"})
    names.push_back(fmt::format("share/cuda-course/{}", name));
  write_tarball(prefix, names, folder / "release" / (processor + ".tar.gz"));
}

void add_archived_release(const fs::path& archive, const fs::path& folder) {
  const ScratchFolder prefix;
  unpack_own_tarball(archive, prefix.path());
  if (!fs::exists(prefix / "lib/cuda-course/processor"))
    throw Error(
        fmt::format("{} is not a release: tools/make-release writes those", archive.string()));
  add_release(prefix.path(), folder);
}

void add_release_of_checkout(const fs::path& folder) {
  fmt::print(stderr, "Making the release that goes with it.\n");
  const ScratchFolder made;
  const ProcessResult result =
      run_process({.arguments = {data_root() / "tools/make-release", made.path()},
                   .inherit_streams = true,
                   .before_exec = [] {
                     return dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) >= 0;
                   }});
  if (result.ok()) return add_archived_release(entries_of(made.path()).at(0), folder);
  fmt::print(stderr,
             "grader: note: with no release, whoever gets this copy must build the grader from its "
             "source.\n");
}

bool has_release_for_this_processor(const fs::path& folder) {
  utsname system{};
  uname(&system);
  return fs::exists(folder / "release" / fmt::format("{}.tar.gz", system.machine));
}

}  // namespace

bool add_grader(const Carrying& carrying, const fs::path& folder) {
  if (carrying.only_source && !is_checkout())
    throw Error("--source needs a grader that was built in a checkout");
  if (carrying.only_source && !carrying.releases.empty())
    throw Error("give --source or --release, not both");
  for (const fs::path& archive : carrying.releases) add_archived_release(archive, folder);
  const fs::path& root = data_root();
  if (!carrying.only_source && !has_release_for_this_processor(folder)) {
    if (is_release()) add_release(root.parent_path().parent_path(), folder);
    if (is_checkout() && fs::exists(root / "tools/make-release")) add_release_of_checkout(folder);
  }
  if (!carrying.service.empty() && !fs::exists(folder / "release/x86_64.tar.gz")) {
    fmt::print(stderr,
               "grader: note: {} needs a release for x86-64, and its usual system is too old to "
               "build one. Add --release ARCHIVE.\n",
               carrying.service);
  }
  if (is_checkout()) {
    copy_source_folder(root / "grader", folder / "grader");
    for (const char* name : {"meson.build", "meson_options.txt", "tools/packages.txt"})
      copy_one(root / name, folder / name);
  } else if (!fs::exists(folder / "release")) {
    return false;
  }
  for (const char* name : {"LICENSE", "tools/start", "tools/lib/setup.sh", "tools/lib/packages.sh"})
    copy_one(root / name, folder / name);
  return true;
}

}  // namespace grader

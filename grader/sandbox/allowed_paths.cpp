#include "sandbox/allowed_paths.h"

#include <link.h>

#include <array>
#include <set>

#include "support/installation.h"
#include "support/text.h"

namespace grader {
namespace {

// Not /usr as a whole: an installed course keeps its solutions under share/.
constexpr std::array kSystemFiles = {"/bin",
                                     "/lib",
                                     "/lib64",
                                     "/usr/bin",
                                     "/usr/include",
                                     "/usr/lib",
                                     "/usr/lib64",
                                     "/usr/libexec",
                                     "/usr/local/bin",
                                     "/usr/local/include",
                                     "/usr/local/lib",
                                     "/usr/share/zoneinfo",
                                     "/etc/alternatives",
                                     "/etc/ld.so.cache",
                                     "/etc/ld.so.conf",
                                     "/etc/ld.so.conf.d",
                                     "/etc/localtime",
                                     "/dev/random",
                                     "/dev/urandom",
                                     "/dev/zero",
                                     "/proc/cpuinfo",
                                     "/proc/meminfo",
                                     "/sys/devices/system/cpu"};

// Our helper programs share the libraries that a release or conda-forge brought.
std::set<fs::path> own_library_folders() {
  std::set<fs::path> folders;
  const auto add = [](dl_phdr_info* library, size_t, void* found) {
    const fs::path path = library->dlpi_name;
    if (path.filename().string().starts_with("libstdc++"))
      static_cast<std::set<fs::path>*>(found)->insert(fs::weakly_canonical(path.parent_path()));
    return 0;
  };
  dl_iterate_phdr(add, &folders);
  return folders;
}

}  // namespace

Confinement with_system_paths(Confinement confinement) {
  static const std::set<fs::path> own = own_library_folders();
  std::vector<fs::path>& readable = confinement.readable;
  readable.insert(readable.end(), kSystemFiles.begin(), kSystemFiles.end());
  readable.insert(readable.end(), own.begin(), own.end());
  confinement.writable.emplace_back("/dev/null");
  if (!confinement.uses_gpu) return confinement;
  readable.insert(readable.end(), {"/proc", "/sys", "/usr/local/nvidia", "/usr/local/cuda/compat"});
  for (const fs::directory_entry& device : fs::directory_iterator("/dev")) {
    const std::string name = device.path().filename();
    if (name.starts_with("nvidia") || name == "dxg") confinement.writable.push_back(device);
  }
  // Where a notebook service or a cluster keeps the driver.
  for (const std::string& folder : split(environment("LD_LIBRARY_PATH"), ':')) {
    if (fs::path(folder).is_absolute() && fs::exists(folder + "/libcuda.so.1"))
      readable.emplace_back(folder);
  }
  return confinement;
}

}  // namespace grader

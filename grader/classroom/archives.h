// Unpacks archives that anyone may have made, and writes zip and tar files.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/error.h"
#include "support/files.h"

namespace grader {

// What may still be unpacked. Archives inside one another draw on the same budget.
struct UnpackBudget {
  uint64_t bytes;
  uint64_t entries;
};

constexpr UnpackBudget kClassBudget = {uint64_t{16} << 30, 2'000'000};
constexpr UnpackBudget kStudentBudget = {256 << 20, 20'000};

class OverBudget : public Error {
 public:
  using Error::Error;
};

class DamagedArchive : public Error {
 public:
  using Error::Error;
};

bool is_archive(const fs::path& file);  // By its contents.
bool has_archive_name(const fs::path& name);
std::string without_archive_suffix(const std::string& name);

// What tools and operating systems leave in folders: __MACOSX, .git, Thumbs.db and the like.
bool is_clutter(const std::string& name);

// For grading, clutter is left out, and a file too long to be graded is cut short, still too long.
enum class Unpacking : uint8_t { kForGrading, kWhole };

// Writes plain files below `folder` and nowhere else, and returns a line for each entry refused.
// Throws the two errors above.
std::vector<std::string> unpack(const fs::path& archive, const fs::path& folder,
                                UnpackBudget& budget, Unpacking how = Unpacking::kForGrading);

// All that is in `folder`, keeping permissions. Equal folders give equal bytes.
void write_zip(const fs::path& folder, const fs::path& zip);
// Each file under the name given.
void write_zip_of(const std::map<std::string, fs::path>& files, const fs::path& zip);

// Writes `names`, which lie in `folder`, as a .tar or a .tar.gz. Throws Error.
void write_tarball(const fs::path& folder, const std::vector<std::string>& names,
                   const fs::path& archive);
// For a trusted archive of one folder, whose contents keep their permissions and links.
void unpack_own_tarball(const fs::path& archive, const fs::path& folder);

}  // namespace grader

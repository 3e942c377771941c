#include "support/cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <fstream>
#include <map>

#include "support/installation.h"
#include "support/text.h"

namespace grader {
namespace {

constexpr size_t kHashLength = 32;
constexpr uint64_t kMaxCacheBytes = uint64_t{2} << 30;
constexpr std::chrono::hours kHour(1), kMonth(30 * 24);
// After the first come the folders of release 1.0, whose entries are left to age.
constexpr std::array kEntryFolders = {"built", "headers", "objects", "programs",
                                      "ptx",   "ptxas",   "runtime", "tests"};

fs::file_time_type::duration age_of(const fs::path& path) {
  std::error_code absent;
  const fs::file_time_type used = fs::last_write_time(path, absent);
  return absent ? kMonth : fs::file_time_type::clock::now() - used;
}

uint64_t bytes_under(const fs::path& path) {
  std::error_code changing;
  const uintmax_t size = fs::file_size(path, changing);
  uint64_t bytes = 4096 + (changing ? 0 : size);
  for (fs::directory_iterator it(path, changing), end; it != end; it.increment(changing))
    bytes += bytes_under(*it);
  return bytes;
}

void mark_used(const fs::path& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

fs::path choose_root() {
  fs::path root = environment("GRADER_CACHE");
  if (root.empty()) {
    const std::string xdg = environment("XDG_CACHE_HOME");
    root =
        (xdg.empty() ? fs::path(environment("HOME") + "/.cache") : fs::path(xdg)) / "cuda-course";
  }
  std::error_code error;
  if (fs::create_directories(root, error)) fs::permissions(root, fs::perms::owner_all, error);
  if (access(root.c_str(), W_OK) == 0) return fs::canonical(root);
  static const ScratchFolder for_this_run;
  return for_this_run.path();
}

}  // namespace

std::string content_hash(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string content_hash(std::initializer_list<std::string_view> pieces) {
  std::string hashes;
  for (const std::string_view piece : pieces) hashes += content_hash(piece);
  return content_hash(hashes);
}

uint64_t seed_from(std::string_view text) {
  if (const auto seed = parse_number<uint64_t>(text)) return *seed;
  return std::stoull(content_hash(text).substr(0, 13), nullptr, 16);
}

const fs::path& cache_root() {
  static const fs::path root = [] {
    fs::path chosen = choose_root();
    const fs::path stamp = chosen / "pruned";
    if (age_of(stamp) >= kHour) {
      std::ofstream(stamp).put('\n');
      prune_cache(chosen, kMaxCacheBytes);
    }
    return chosen;
  }();
  return root;
}

void prune_cache(const fs::path& root, uint64_t max_bytes) {
  std::multimap<fs::file_time_type::duration, fs::path> by_age;
  std::error_code changing;
  for (const char* folder : kEntryFolders) {
    for (fs::directory_iterator it(root / folder, changing), end; it != end;
         it.increment(changing)) {
      // The root may be a folder that its owner uses for other things too.
      const std::string name = it->path().filename();
      if (name.size() == kHashLength &&
          name.find_first_not_of("0123456789abcdef") == std::string::npos)
        by_age.emplace(age_of(*it), *it);
    }
  }
  uint64_t bytes = 0;
  for (const auto& [age, entry] : by_age) {
    bytes += bytes_under(entry);
    if (age >= kMonth || (age >= kHour && bytes > max_bytes)) fs::remove_all(entry, changing);
  }
}

CacheEntry::CacheEntry(std::string_view key, std::string_view file_name)
    : path_(cache_root() / kEntryFolders[0] / key / file_name) {
  const fs::path folder = path_.parent_path();
  std::error_code reported_on_writing;
  fs::create_directories(folder, reported_on_writing);
  mark_used(folder);
  lock_ = locked(Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)));
}

std::optional<std::string> CacheEntry::read() const {
  if (access(path_.c_str(), R_OK) != 0) return std::nullopt;
  std::string bytes = read_file(path_);
  const size_t length = bytes.size() - std::min(bytes.size(), kHashLength);
  if (!bytes.ends_with(content_hash(std::string_view(bytes).substr(0, length))))
    return std::nullopt;
  bytes.resize(length);
  // A copy or a restored backup may have lost the permission to run.
  if (access(path_.c_str(), X_OK) != 0) chmod(path_.c_str(), S_IRWXU);
  return bytes;
}

void CacheEntry::write(std::string_view bytes) const {
  write_executable(path_, std::string(bytes) + content_hash(bytes));
}

}  // namespace grader

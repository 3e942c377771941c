#include "course/history.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "support/cache.h"
#include "support/error.h"
#include "support/text.h"

namespace grader {
namespace {

constexpr int kHistoryFormat = 1;
// In the order of History::Event.
constexpr std::array<std::string_view, 6> kEventNames = {"saved", "found",    "unsaved",
                                                         "reset", "restored", "opened"};
constexpr size_t kNeverThinned = 20;  // The newest.
constexpr size_t kLargeCut = 80;      // Bytes: more than a line.
constexpr double kLandmarkWeight = 1e6;

// A version's file is named NUMBER-TIME-EVENT-CUT-CHECKSUM, so thinning reads no file.
struct StoredVersion {
  uint64_t number = 0;
  std::time_t time = 0;
  History::Event event = History::Event::kSaved;
  size_t cut = 0;  // How many bytes of the version before it this one removed or rewrote.
  std::string checksum;

  [[nodiscard]] std::string file_name() const {
    return fmt::format("{}-{}-{}-{}-{}", number, time, kEventNames.at(static_cast<size_t>(event)),
                       cut, checksum);
  }
};

std::string checksum_of(std::string_view text) { return content_hash(text).substr(0, 8); }

std::optional<StoredVersion> version_named(const fs::path& file) {
  const std::vector<std::string> words = split(file.filename().string(), '-');
  if (words.size() != 5) return std::nullopt;
  const auto number = parse_number<uint64_t>(words[0]);
  const auto time = parse_number<std::time_t>(words[1]);
  const size_t event = std::ranges::find(kEventNames, words[2]) - kEventNames.begin();
  const auto cut = parse_number<size_t>(words[3]);
  if (!number || !time || event == kEventNames.size() || !cut) return std::nullopt;
  return StoredVersion{*number, *time, static_cast<History::Event>(event), *cut, words[4]};
}

// The oldest first.
std::vector<StoredVersion> stored_in(const fs::path& folder) {
  std::vector<StoredVersion> all;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (const auto stored = version_named(entry.path())) all.push_back(*stored);
  }
  std::ranges::sort(all, {}, &StoredVersion::number);
  return all;
}

// Empty if it is damaged, or another process has just thinned it away.
std::optional<std::string> text_of(const fs::path& folder, const StoredVersion& stored) {
  try {
    std::string text = read_file(folder / stored.file_name());
    return checksum_of(text) == stored.checksum ? std::optional(std::move(text)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

size_t bytes_cut(std::string_view before, std::string_view after) {
  const auto start = std::mismatch(before.begin(), before.end(), after.begin(), after.end());
  const auto end = std::mismatch(before.rbegin(), std::make_reverse_iterator(start.first),
                                 after.rbegin(), std::make_reverse_iterator(start.second));
  return end.first.base() - start.first;
}

// The gap that its loss would leave, against its age. A landmark is a version that the next one
// did not grow out of by typing, and so the kind that a learner comes looking for.
double worth_of(const std::vector<StoredVersion>& all, size_t index) {
  const StoredVersion &before = all[index - 1], &next = all[index + 1];
  const bool is_landmark = next.cut > kLargeCut || next.event != all[index].event ||
                           next.event > History::Event::kUnsaved;
  const auto seconds = [](std::time_t from, std::time_t to) {
    return std::max(std::difftime(to, from), 0.0) + 1;
  };
  return seconds(before.time, next.time) / seconds(all[index].time, all.back().time) *
         (is_landmark ? kLandmarkWeight : 1);
}

// The first version always stays.
void thin_out(const fs::path& folder, std::vector<StoredVersion> all) {
  while (all.size() > History::kMostVersions) {
    size_t least = 1;
    for (size_t i = 2; i < all.size() - kNeverThinned; ++i) {
      if (worth_of(all, i) < worth_of(all, least)) least = i;
    }
    std::error_code ignored;
    fs::remove(folder / all[least].file_name(), ignored);
    all.erase(all.begin() + static_cast<ptrdiff_t>(least));
  }
}

fs::path history_root(const Workspace& workspace) {
  fs::path root = workspace.folder() / Workspace::kStateFolder / "history";
  const fs::path stamp = root / ".format";
  const int format = fs::exists(stamp) ? parse_number<int>(trim(read_text(stamp))).value_or(0) : 0;
  if (format > kHistoryFormat) {
    throw Error(fmt::format("{} has format {}, and this grader reads format {}: update the grader",
                            root.string(), format, kHistoryFormat));
  }
  return root;
}

// They are named FILE.NUMBER.bak, after the learner's file, whose case may differ.
std::vector<History::Version> backups_of(const Workspace& workspace, const fs::path& document) {
  std::vector<History::Version> backups;
  std::error_code absent;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(workspace.folder() / Workspace::kStateFolder / "backups", absent)) {
    const fs::path numbered = entry.path().stem();
    struct stat status {};
    if (entry.path().extension() != ".bak" || !numbered.has_extension() ||
        lower_case(numbered.stem().string()) != lower_case(document.filename().string()) ||
        stat(entry.path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
      continue;
    }
    backups.push_back({"b" + numbered.extension().string().substr(1), status.st_mtime,
                       History::Event::kBackup, read_file(entry.path())});
  }
  std::ranges::sort(backups, {},
                    [](const History::Version& it) { return std::pair(it.id.size(), it.id); });
  return backups;
}

}  // namespace

History::History(const Workspace& workspace, const std::string& document)
    : workspace_(workspace), document_(document), folder_(history_root(workspace) / document) {
  for (const std::string& name : split(document, '/')) {
    if (name.empty() || name.starts_with('.'))
      throw Error(fmt::format("'{}' cannot be the name of a document", printable(document)));
  }
}

std::vector<std::string> History::documents(const Workspace& workspace) {
  const fs::path root = history_root(workspace);
  std::set<std::string> names;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root, absent)) {
    if (version_named(entry.path()) && entry.is_regular_file(absent))
      names.insert(entry.path().parent_path().lexically_relative(root).string());
  }
  return {names.begin(), names.end()};
}

void History::keep(std::string_view text, Event event, std::time_t now) const {
  const Descriptor held = lock();
  append(text, event, now);
}

void History::replace(const fs::path& file, std::string_view text, Event event) const {
  const Descriptor held = lock();
  const std::time_t now = std::time(nullptr);
  if (fs::exists(file)) append(read_file(file), Event::kFound, now);
  append(text, event, now);
  write_file(file, text);
}

std::vector<History::Version> History::versions() const {
  std::vector<Version> all;
  for (const StoredVersion& stored : stored_in(folder_)) {
    if (std::optional<std::string> text = text_of(folder_, stored))
      all.push_back({std::to_string(stored.number), stored.time, stored.event, std::move(*text)});
  }
  for (Version& backup : backups_of(workspace_, document_)) {
    if (std::ranges::find(all, backup.text, &Version::text) != all.end()) continue;
    const auto later =
        std::ranges::find_if(all, [&](const Version& it) { return it.time > backup.time; });
    all.insert(later, std::move(backup));
  }
  std::ranges::reverse(all);
  return all;
}

History::Version History::version(std::string_view id) const {
  for (const std::vector<Version>& some : {versions(), backups_of(workspace_, document_)}) {
    if (const auto found = std::ranges::find(some, id, &Version::id); found != some.end())
      return *found;
  }
  throw Error(fmt::format("{} has no version '{}'", document_, printable(id)));
}

Descriptor History::lock() const {
  const fs::path stamp = workspace_.state_folder() / "history/.format";
  if (!fs::exists(stamp)) write_file(stamp, fmt::format("{}\n", kHistoryFormat));
  const fs::path path = stamp.parent_path() / ".lock";
  Descriptor file(open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
  if (!file) throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  // On a disk without locks, two versions may share a number, but neither overwrites the other.
  return locked(std::move(file));
}

void History::append(std::string_view text, Event event, std::time_t now) const {
  std::vector<StoredVersion> all = stored_in(folder_);
  const std::optional<std::string> newest =
      all.empty() ? std::nullopt : text_of(folder_, all.back());
  if (newest == text) return;
  all.push_back({all.empty() ? 1 : all.back().number + 1, now, event,
                 bytes_cut(newest.value_or(""), text), checksum_of(text)});
  write_file(folder_ / all.back().file_name(), text);
  thin_out(folder_, std::move(all));
}

}  // namespace grader

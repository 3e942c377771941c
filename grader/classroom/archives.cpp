#include "classroom/archives.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstring>
#include <fstream>
#include <memory>
#include <set>

#include "support/encoding.h"
#include "support/process.h"
#include "support/ranges.h"
#include "support/text.h"
#include "toolchain/source_text.h"

namespace grader {
namespace {

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

constexpr std::array<std::string_view, 9> kSuffixes = {
    ".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tar", ".7z", ".rar"};

// libarchive converts names to the thread's locale, and drops those that it cannot.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(utf8);
  }
  ~Utf8Locale() { uselocale(before_); }

 private:
  locale_t before_;
};

DamagedArchive damage(const Archive& reader) {
  const char* cause = archive_error_string(reader.get());
  return DamagedArchive{
      fmt::format("cannot be unpacked ({})", cause != nullptr ? trim(cause) : "cut short")};
}

Archive open_archive(const fs::path& path) {
  Archive reader(archive_read_new(), archive_read_free);
  // Named one by one: the rest are not handed in, and some would start other programs.
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_format_7zip, archive_read_support_format_rar,
                             archive_read_support_format_rar5, archive_read_support_filter_gzip,
                             archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd}) {
    support(reader.get());
  }
  if (archive_read_open_filename(reader.get(), path.c_str(), 1 << 16) != ARCHIVE_OK)
    throw damage(reader);
  return reader;
}

void spend(uint64_t& left, uint64_t amount, const char* complaint) {
  if (amount > left) throw OverBudget(complaint);
  left -= amount;
}

void spend_bytes(UnpackBudget& budget, uint64_t bytes) {
  spend(budget.bytes, bytes, "expands beyond the limit");
}

Error cannot_unpack(const fs::path& path, int code) {
  return Error{fmt::format("cannot unpack into {}: {}", path.string(), std::strerror(code))};
}

// Returns false when the name cannot be a file's. Any other failure is the machine's, and must not
// pass for work that was never handed in.
bool save_entry(const Archive& reader, const fs::path& target, uint64_t most,
                UnpackBudget& budget) {
  static const std::set<int> faults_of_name = {ENAMETOOLONG, ENOTDIR, EISDIR,
                                               EEXIST,       EINVAL,  EILSEQ};
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  std::ofstream file(target, std::ios::binary);
  if (!file) {
    const int cause = error ? error.value() : errno;
    if (faults_of_name.contains(cause)) return false;
    throw cannot_unpack(target, cause);
  }
  std::array<char, 1 << 16> chunk;
  for (uint64_t saved = 0; saved <= most;) {
    const la_ssize_t count = archive_read_data(reader.get(), chunk.data(), chunk.size());
    if (count == 0) break;
    if (count < 0) {
      fs::remove(target, error);
      throw damage(reader);
    }
    spend_bytes(budget, count);
    if (!file.write(chunk.data(), count)) throw cannot_unpack(target, errno);
    saved += count;
  }
  file.close();
  if (!file) throw cannot_unpack(target, errno);
  return true;
}

void run_tar(std::vector<std::string> arguments, const fs::path& archive) {
  arguments.insert(arguments.begin(), {"tar", "--force-local", "--file", fs::absolute(archive)});
  const ProcessResult result = run_process({.arguments = std::move(arguments)});
  if (!result.ok()) throw Error(fmt::format("{}: {}", archive.string(), trim(result.err)));
}

}  // namespace

std::string without_archive_suffix(const std::string& name) {
  for (const std::string_view suffix : kSuffixes) {
    if (lower_case(name).ends_with(suffix)) return name.substr(0, name.size() - suffix.size());
  }
  return name;
}

bool is_archive(const fs::path& file) try {
  archive_entry* entry = nullptr;
  return archive_read_next_header(open_archive(file).get(), &entry) >= ARCHIVE_WARN;
} catch (const DamagedArchive&) {
  return false;
}

bool has_archive_name(const fs::path& name) {
  return without_archive_suffix(name) != name.string();
}

bool is_clutter(const std::string& name) {
  static const std::set<std::string> known = {"__macosx", "thumbs.db", "desktop.ini",
                                              "node_modules"};
  return name.starts_with('.') || name.ends_with('~') || known.contains(lower_case(name));
}

std::vector<std::string> unpack(const fs::path& archive, const fs::path& folder,
                                UnpackBudget& budget, Unpacking how) {
  const bool is_whole = how == Unpacking::kWhole;
  const Utf8Locale locale;
  const Archive reader = open_archive(archive);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw cannot_unpack(folder, error.value());
  std::vector<std::string> refused;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN) throw damage(reader);
    spend(budget.entries, 1, "holds more files than the limit");
    const char* stored = archive_entry_pathname(entry);
    const std::string name = replace_all(to_utf8(stored != nullptr ? stored : ""), "\\", "/");
    std::vector<std::string> parts = split(name, '/');
    std::erase(parts, ".");
    const uint64_t most = is_whole || has_archive_name(name) ? kStudentBudget.bytes
                          : name.ends_with(".yml") || name.ends_with(".ipynb")
                              ? 64 * kMaxSourceBytes
                              : kMaxSourceBytes;
    // Only a zip lets us pass over an entry without expanding it.
    const bool is_zip =
        (archive_format(reader.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
    const auto size = static_cast<uint64_t>(archive_entry_size(entry));
    if (!is_zip && size > most) spend_bytes(budget, size - most);

    if (name.empty() || name.starts_with('/') || includes(parts, "..")) {
      refused.push_back(fmt::format("'{}' points outside the archive, so it was left out", name));
    } else if (!is_whole && std::ranges::any_of(parts, is_clutter)) {
      if (!is_zip) spend_bytes(budget, std::min(size, most));
    } else if (archive_entry_filetype(entry) == AE_IFDIR || name.ends_with('/')) {
      fs::create_directories(folder / name, error);  // A failure is reported for its files.
    } else if (archive_entry_filetype(entry) != AE_IFREG ||
               archive_entry_hardlink(entry) != nullptr) {
      refused.push_back(fmt::format("'{}' is a link or a device, so it was left out", name));
    } else if (!save_entry(reader, folder / name, most, budget)) {
      refused.push_back(fmt::format("'{}' cannot be a file's name, so it was left out", name));
    } else if (is_whole && (archive_entry_perm(entry) & S_IXUSR) != 0) {
      fs::permissions(folder / name, fs::perms::owner_exec, fs::perm_options::add);
    }
  }
  return refused;
}

void write_zip(const fs::path& folder, const fs::path& zip) {
  std::map<std::string, fs::path> files;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (file.is_regular_file()) files[file.path().lexically_relative(folder)] = file;
  }
  write_zip_of(files, zip);
}

void write_zip_of(const std::map<std::string, fs::path>& files, const fs::path& zip) {
  const Utf8Locale locale;
  const ScratchFolder scratch;
  const Archive writer(archive_write_new(), archive_write_free);
  const auto require = [&](bool done) {
    if (done) return;
    const char* cause = std::strerror(archive_errno(writer.get()));
    throw Error(
        fmt::format("cannot make {} in {}: {}", zip.string(), scratch.path().string(), cause));
  };
  archive_write_set_format_zip(writer.get());
  require(archive_write_open_filename(writer.get(), (scratch / "zip").c_str()) == ARCHIVE_OK);
  for (const auto& [name, file] : files) {
    const std::string bytes = read_file(file);
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(),
                           AE_IFREG | static_cast<mode_t>(fs::status(file).permissions()));
    archive_entry_set_size(entry.get(), std::ssize(bytes));
    require(archive_write_header(writer.get(), entry.get()) == ARCHIVE_OK &&
            archive_write_data(writer.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  }
  require(archive_write_close(writer.get()) == ARCHIVE_OK);
  write_file(zip, read_file(scratch / "zip"));
}

void write_tarball(const fs::path& folder, const std::vector<std::string>& names,
                   const fs::path& archive) {
  fs::create_directories(fs::absolute(archive).parent_path());
  std::vector<std::string> arguments = {"--create",  "--auto-compress", "--sort=name",  "--owner=0",
                                        "--group=0", "--numeric-owner", "--mode=go+rX", "-C",
                                        folder};
  arguments.insert(arguments.end(), names.begin(), names.end());
  run_tar(arguments, archive);
}

void unpack_own_tarball(const fs::path& archive, const fs::path& folder) {
  run_tar({"--extract", "--strip-components=1", "-C", folder}, archive);
}

}  // namespace grader

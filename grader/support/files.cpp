#include "support/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <chrono>
#include <cstring>

#include "support/encoding.h"
#include "support/error.h"
#include "support/linux.h"
#include "support/text.h"

namespace grader {
namespace {

Error file_error(std::string_view verb, const fs::path& path, int code = errno) {
  return Error{fmt::format("cannot {} {}: {}", verb, path.string(), std::strerror(code))};
}

using Producer = std::function<void(const PieceWriter&)>;

void write_all(const Descriptor& file, const fs::path& path, const Producer& produce) {
  if (!file) throw file_error("write", path);
  produce([&](std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t written = write(file.get(), bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) throw file_error("write", path);
      if (written > 0) bytes.remove_prefix(written);
    }
  });
}

void replace_file(const fs::path& path, mode_t extra_mode, const Producer& produce) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && (!S_ISREG(old.st_mode) || path == "/dev/stdout" || path == "/dev/stderr")) {
    std::fflush(nullptr);
    write_all(Descriptor(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)), path, produce);
    return;
  }

  std::error_code error;
  const fs::path target = exists ? fs::canonical(path, error) : path;
  if (!error && target.has_parent_path()) fs::create_directories(target.parent_path(), error);
  if (error) throw file_error("write", path, error.value());

  // Machines that share a folder may share process ids too.
  const fs::path draft = target.parent_path() /
                         fmt::format(".draft-{}-{}", thread_id(),
                                     std::chrono::steady_clock::now().time_since_epoch().count());
  try {
    Descriptor file(
        open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666 | extra_mode));
    if (exists && file) fchmod(file.get(), (old.st_mode & 0777) | extra_mode);
    write_all(file, path, produce);
    if (!file.close() || rename(draft.c_str(), target.c_str()) != 0)
      throw file_error("write", path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

// A confined program may have locked us out of folders that it made.
void unlock_folders(const fs::path& folder) {
  std::error_code ignored;
  fs::permissions(folder, fs::perms::owner_all, ignored);
  for (fs::directory_iterator it(folder, ignored), end; it != end; it.increment(ignored)) {
    if (fs::is_directory(it->symlink_status(ignored))) unlock_folders(it->path());
  }
}

void remove_scratch(const fs::path& folder) {
  std::error_code error;
  fs::remove_all(folder, error);
  if (!error) return;
  unlock_folders(folder);
  fs::remove_all(folder, error);
}

Descriptor open_folder(const fs::path& folder) {
  return Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

void remove_abandoned_scratch(const fs::path& parent) {
  std::error_code changing;
  for (fs::directory_iterator it(parent, changing), end; it != end; it.increment(changing)) {
    if (!it->path().filename().string().starts_with(kScratchPrefix)) continue;
    const Descriptor folder = open_folder(*it);
    struct stat status {};
    if (fstat(folder.get(), &status) == 0 && status.st_uid == geteuid() &&
        flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
      remove_scratch(*it);
    }
  }
}

fs::path scratch_parent() {
  std::error_code error;
  fs::path parent = fs::canonical(fs::temp_directory_path(error), error);
  // nvcc hands paths to a shell in double quotes, and splits some at commas.
  if (error || parent.string().find_first_of("\"$`\\,\n") != std::string::npos) parent = "/tmp";
  remove_abandoned_scratch(parent);
  return parent;
}

}  // namespace

std::string read_file(const fs::path& path, size_t max_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw file_error("read", path);
  std::string bytes;
  std::array<char, 65536> chunk;
  while (const ssize_t count = read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0 && errno != EINTR) throw file_error("read", path);
    if (count > 0) bytes.append(chunk.data(), count);
    if (bytes.size() > max_bytes) {
      throw Error(
          fmt::format("{} is larger than the limit of {}", path.string(), byte_size(max_bytes)));
    }
  }
  return bytes;
}

MappedFile::MappedFile(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const off_t size = lseek(file.get(), 0, SEEK_END);
  void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) throw file_error("read", path);
  bytes_ = {static_cast<const char*>(start), static_cast<size_t>(size)};
}

MappedFile::~MappedFile() { munmap(const_cast<char*>(bytes_.data()), bytes_.size()); }

bool lies_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string read_text(const fs::path& path, size_t max_bytes) {
  return decode_text(read_file(path, max_bytes));
}

void write_file(const fs::path& path, std::string_view bytes) {
  replace_file(path, 0, [&](const PieceWriter& write) { write(bytes); });
}

void write_file_in_pieces(const fs::path& path, const Producer& produce) {
  replace_file(path, 0, produce);
}

void write_executable(const fs::path& path, std::string_view bytes) {
  replace_file(path, 0111, [&](const PieceWriter& write) { write(bytes); });
}

void copy_one(const fs::path& from, const fs::path& to) {
  if (!fs::is_regular_file(from)) return;
  const bool runs = (fs::status(from).permissions() & fs::perms::owner_exec) != fs::perms::none;
  (runs ? write_executable : write_file)(to, read_file(from));
}

Descriptor memory_file(std::string_view bytes) {
  Descriptor file(memfd_create("grader", MFD_CLOEXEC));
  if (pwrite(file.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    throw Error(fmt::format("cannot make a file in memory: {}", std::strerror(errno)));
  return file;
}

Descriptor locked(Descriptor file, Lock kind) {
  const int operation = kind == Lock::kShared ? LOCK_SH : LOCK_EX;
  while (file && flock(file.get(), operation) != 0 && errno == EINTR) continue;
  return file;
}

ScratchFolder::ScratchFolder() {
  static const fs::path parent = scratch_parent();
  // Until it is locked, another run may take it for abandoned.
  while (!fs::exists(path_)) {
    std::string pattern = fmt::format("{}/{}XXXXXX", parent.string(), kScratchPrefix);
    if (mkdtemp(pattern.data()) == nullptr) throw file_error("make a scratch folder in", parent);
    path_ = pattern;
    in_use_ = locked(open_folder(path_));
  }
}

ScratchFolder::~ScratchFolder() { remove_scratch(path_); }

}  // namespace grader

// Reading and writing whole files. Every failure is an Error that names the path and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "support/descriptor.h"

namespace grader {

namespace fs = std::filesystem;

// The bytes as stored. Refuses a folder, and anything longer than `max_bytes`.
std::string read_file(const fs::path& path, size_t max_bytes = size_t{1} << 30);

// For a large file of which little is read.
class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();
  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

// Judged by the names alone.
bool lies_within(const fs::path& path, const fs::path& folder);

// A text file as clean UTF-8, however it was saved (see decode_text).
std::string read_text(const fs::path& path, size_t max_bytes = size_t{64} << 20);

// Creates missing folders and replaces the file atomically: a reader, or a run that follows a
// crash, sees the old bytes or the new. Keeps permissions, and writes through links and devices.
void write_file(const fs::path& path, std::string_view bytes);

// Like write_file, for more than should be held in memory: `produce` hands over piece after piece.
using PieceWriter = std::function<void(std::string_view)>;
void write_file_in_pieces(const fs::path& path,
                          const std::function<void(const PieceWriter&)>& produce);

// Like write_file, and anyone may run the file.
void write_executable(const fs::path& path, std::string_view bytes);

// Does nothing if `from` is not a file.
void copy_one(const fs::path& from, const fs::path& to);

// A file with no name, open at its start.
Descriptor memory_file(std::string_view bytes);

// Waits for a lock, which lasts until the file is closed. On a disk without locks, returns at once.
enum class Lock : uint8_t { kExclusive, kShared };
Descriptor locked(Descriptor file, Lock kind = Lock::kExclusive);

constexpr std::string_view kScratchPrefix = "cuda-course-scratch-";

// A new private folder, removed with all it holds at the end of the scope. Those that killed runs
// left behind are removed by the next run that makes one.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  fs::path path_;
  Descriptor in_use_;  // Its lock, which ends with the process however that ends.
};

}  // namespace grader

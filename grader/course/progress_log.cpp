#include "course/progress_log.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cstring>

#include "support/descriptor.h"
#include "support/error.h"
#include "support/text.h"

namespace grader {
namespace {

constexpr int kProgressFormat = 1;
constexpr int kNoNumber = -1;

int number_in(const std::string& word) { return parse_number<int>(word).value_or(kNoNumber); }

}  // namespace

std::vector<ProgressEntry> read_progress(const fs::path& log) {
  std::vector<ProgressEntry> entries;
  if (!fs::exists(log)) return entries;
  for (const std::string& line : split_lines(read_text(log))) {
    const std::vector<std::string> words = split(trim(line), ' ');
    if (words.size() < 2) continue;
    const int format = number_in(words.front());
    if (format > kProgressFormat) {
      throw Error(
          fmt::format("{} has format {}, and this grader reads format {}: update the grader",
                      log.string(), format, kProgressFormat));
    }
    if (format != kProgressFormat || words.size() < 5 || words.back() != ";") continue;
    // From the end, since the name of an instructor's exercise may have spaces.
    const auto field = words.end() - 3;
    const ProgressEntry entry{join({words.begin() + 1, field}, " "), field[0], number_in(field[1])};
    if (entry.value >= 0) entries.push_back(entry);
  }
  return entries;
}

void append_progress(const fs::path& log, const ProgressEntry& entry) {
  read_progress(log);  // Refuses a newer format.
  // Starting on a new line keeps this entry apart from one that was cut short.
  const std::string line =
      fmt::format("\n{} {} {} {} ;", kProgressFormat, entry.exercise, entry.field, entry.value);
  Descriptor file(open(log.c_str(), O_CREAT | O_APPEND | O_WRONLY | O_CLOEXEC, 0666));
  // A write that is cut short gives no cause; the next one does.
  ssize_t written = file ? 0 : -1;
  while (written >= 0 && written < std::ssize(line))
    written = write(file.get(), line.data(), line.size());
  if (written < 0 || !file.close())
    throw Error(fmt::format("cannot write {}: {}", log.string(), std::strerror(errno)));
}

}  // namespace grader

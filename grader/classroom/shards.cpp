#include "classroom/shards.h"

#include <fmt/format.h>

#include <cstdio>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace grader {
namespace {

constexpr int kMostShards = 10000;

void find_records(const fs::path& folder, std::set<fs::path>& found) {
  if (fs::exists(folder / "records/class.jsonl")) found.insert(fs::canonical(folder));
  for (const fs::path& entry : entries_of(folder)) {
    if (fs::is_directory(fs::symlink_status(entry)) && entry.filename() != "records")
      find_records(entry, found);
  }
}

}  // namespace

Shard parse_shard(const std::string& text) {
  Shard shard;
  char extra = 0;
  if (std::sscanf(text.c_str(), "%5d/%5d%c", &shard.index, &shard.count, &extra) != 2 ||
      shard.index < 1 || shard.index > shard.count || shard.count > kMostShards) {
    throw Error(fmt::format("--shard takes I/N with I from 1 to N, such as 2/8, not '{}'", text));
  }
  return shard;
}

void merge_shards(const std::vector<fs::path>& folders, const std::string& digest,
                  const fs::path& out) {
  std::set<fs::path> found;
  for (const fs::path& folder : folders) {
    if (!fs::is_directory(folder))
      throw Error(fmt::format("there is no folder {}", folder.string()));
    find_records(folder, found);
  }
  found.erase(fs::canonical(out));

  std::map<int, fs::path> by_index;
  std::set<std::pair<fs::path, std::string>> outcomes;
  int count = 0;
  for (const fs::path& folder : found) {
    const ClassRecord record = load_record(folder).value_or(ClassRecord());
    const Shard& shard = record.shard;
    if (record.digest != digest) {
      throw Error(fmt::format(
          "{} was graded with other submissions, settings, tests or tools; run that shard again",
          folder.string()));
    }
    if (count != 0 && shard.count != count) {
      throw Error(fmt::format("{} is one of {} shards, but {} is one of {}; remove one set",
                              folder.string(), shard.count, by_index.begin()->second.string(),
                              count));
    }
    count = shard.count;
    if (!by_index.emplace(shard.index, folder).second) {
      throw Error(fmt::format("shard {}/{} is there twice: {} and {}", shard.index, count,
                              by_index[shard.index].string(), folder.string()));
    }
    for (const StudentRecord& student : record.students) {
      for (const auto& entry : student.entries) outcomes.emplace(folder, entry.second.key);
    }
  }
  if (count == 0)
    throw Error(fmt::format("found no finished shard in {}", folders.front().string()));
  std::vector<std::string> missing;
  for (int index = 1; index <= count; ++index) {
    if (!by_index.contains(index)) missing.push_back(std::to_string(index));
  }
  if (!missing.empty())
    throw Error(fmt::format("of {} shards, these are missing or unfinished: {}", count,
                            join(missing, ",")));

  for (const auto& [folder, key] : outcomes) {
    if (const std::optional<Outcome> outcome = OutcomeStore(folder).load(key))
      OutcomeStore(out).save(key, *outcome);
  }
}

}  // namespace grader

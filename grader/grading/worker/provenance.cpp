#include "grading/worker/provenance.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>
#include <optional>
#include <set>
#include <unordered_set>

#include "support/bytes.h"
#include "support/rounding.h"

namespace grader {
namespace {

// Neighbouring words. A sorted list holds its input's words, but not its input's runs.
using Run = std::array<uint32_t, 8>;
constexpr size_t kWord = sizeof(uint32_t);
constexpr size_t kSamples = 128;
// Fewer runs than this could match by chance.
constexpr size_t kLeastEvidence = 8;
constexpr size_t kComparedAtOnce = 4096;
constexpr size_t kLeastSought = 256;    // Seeking each of many small uploads would take long.
constexpr size_t kMostWords = 1 << 20;  // Bounds the memory of a search.

// Unlike find, memmem takes linear time on any input.
bool holds(std::string_view bytes, std::string_view part) {
  return memmem(bytes.data(), bytes.size(), part.data(), part.size()) != nullptr;
}

uint16_t digest(uint32_t word) { return word * 0x9E3779B1U >> 16; }

// A fill is as likely to come from either side.
bool is_varied(const Run& run) { return std::set(run.begin(), run.end()).size() > 2; }

}  // namespace

void Provenance::note(Source source, std::string_view bytes) {
  // Most uploads are the caller's arrays as they stand, which spares own_uploads its search.
  if (source == Source::kHost && uploads_are_the_callers_) {
    uploads_are_the_callers_ = bytes.size() >= kLeastSought && !entries_.empty() &&
                               entries_[0].source == Source::kCaller &&
                               holds(entries_[0].bytes, bytes);
  }
  // Joining pieces keeps the runs of a result that crosses a row, or an element, at a time.
  if (entries_.empty() || entries_.back().source != source) entries_.push_back({source, {}});
  std::string& joined = entries_.back().bytes;
  joined.append(bytes);
  joined.resize(rounded_up(joined.size(), kWord));
}

uint64_t Provenance::note_changes(Source source, uint64_t address, std::string_view bytes) {
  std::string& last = last_looks_[address];
  const bool is_first_look = last.empty();
  last.resize(bytes.size());
  uint64_t changed = 0;
  for (size_t at = 0; at < bytes.size(); at += kComparedAtOnce) {
    const std::string_view part = bytes.substr(at, kComparedAtOnce);
    if (last.compare(at, part.size(), part) == 0) continue;
    last.replace(at, part.size(), part);
    note(source, part);
    changed += part.size();
  }
  return is_first_look ? bytes.size() : changed;
}

std::vector<uint32_t> Provenance::own_uploads() const {
  if (uploads_are_the_callers_) return {};
  const auto is_upload = [](const Entry& entry) { return entry.source == Source::kHost; };
  const auto end = std::find_if(entries_.rbegin(), entries_.rend(), is_upload).base();
  std::unordered_set<uint32_t> seen;
  std::vector<uint32_t> own;
  for (auto entry = entries_.begin(); entry != end; ++entry) {
    for (size_t offset = 0; offset < entry->bytes.size() && seen.size() < kMostWords;
         offset += kWord) {
      const auto word = read_as<uint32_t>(&entry->bytes[offset]);
      if (seen.insert(word).second && is_upload(*entry)) own.push_back(word);
    }
  }
  std::sort(own.begin(), own.end());
  return own;
}

bool Provenance::made_by_host(std::string_view result) const {
  std::map<Run, std::optional<Source>> first_seen;
  std::map<uint32_t, std::set<Source>> word_sources;
  std::bitset<1 << 16> may_matter;
  const size_t step = std::max<size_t>(result.size() / kWord / kSamples, 1) * kWord;
  for (size_t offset = 0; offset + sizeof(Run) <= result.size(); offset += step) {
    const auto run = read_as<Run>(&result[offset]);
    if (!is_varied(run)) continue;
    first_seen[run];
    for (const uint32_t word : run) {
      word_sources[word];
      may_matter.set(digest(word));
    }
  }

  for (const Entry& entry : entries_) {
    for (size_t offset = 0; offset < entry.bytes.size(); offset += kWord) {
      const auto word = read_as<uint32_t>(&entry.bytes[offset]);
      if (!may_matter[digest(word)] || !word_sources.contains(word)) continue;
      word_sources[word].insert(entry.source);
      if (offset + sizeof(Run) > entry.bytes.size()) continue;
      const auto found = first_seen.find(read_as<Run>(&entry.bytes[offset]));
      if (found != first_seen.end() && !found->second) found->second = entry.source;
    }
  }

  size_t judged = 0;
  size_t from_host = 0;
  for (const auto& [run, source] : first_seen) {
    if (source == Source::kCaller) continue;
    ++judged;
    const auto all_from = [&word_sources, &words = run](Source side) {
      return std::ranges::all_of(words,
                                 [&](uint32_t word) { return word_sources[word].contains(side); });
    };
    // The host may unpack what kernels computed. Where the order is the whole answer, it may not.
    const bool unpacked = !source && all_from(Source::kDevice) && !all_from(Source::kCaller);
    if (source != Source::kDevice && !unpacked) ++from_host;
  }
  return judged >= kLeastEvidence && 2 * from_host > judged;
}

bool Provenance::crossed_in_order(std::string_view array) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.source != Source::kCaller && holds(entry.bytes, array);
  });
}

}  // namespace grader

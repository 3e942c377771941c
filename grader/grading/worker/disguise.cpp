#include "grading/worker/disguise.h"

#include <algorithm>
#include <iterator>

#include "support/bytes.h"

namespace grader {
namespace {

constexpr size_t kLeastSamples = 32;
constexpr size_t kLargestDisguise = 8;  // Far more uploads than results are a table of terms.

using Words = std::vector<uint32_t>;  // Sorted and distinct.

Words results_in(std::span<const HostArgument> arguments) {
  Words words;
  for (const HostArgument& argument : arguments) {
    if (argument.is_result()) append_words(words, argument.bytes);
  }
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

size_t count_new(const Words& words, const Words& old) {
  Words fresh;
  std::ranges::set_difference(words, old, std::back_inserter(fresh));
  return fresh.size();
}

}  // namespace

ArgumentCopies::ArgumentCopies(std::span<const HostArgument> originals)
    : arguments_(originals.begin(), originals.end()) {
  for (HostArgument& argument : arguments_) {
    argument.bytes = bytes_.emplace_back(argument.bytes.begin(), argument.bytes.end());
  }
}

bool results_were_disguised(const ArgumentCopies& before, std::span<const HostArgument> after,
                            const Provenance& provenance, const Repeat& repeat) {
  const Words uploads = provenance.own_uploads();
  if (uploads.size() < kLeastSamples) return false;
  const Words results = results_in(after);
  if (results.size() < kLeastSamples || 2 * uploads.size() < results.size() ||
      uploads.size() > kLargestDisguise * results.size()) {
    return false;
  }
  for (size_t i = 0; i < after.size(); ++i) {
    const HostArgument::Kind kind = after[i].kind;
    const bool is_read = kind == HostArgument::Kind::kInput || kind == HostArgument::Kind::kInOut;
    if (!is_read || after[i].bytes.size() < sizeof(float)) continue;
    const ArgumentCopies nudged(before.get());
    nudged.get()[i].bytes[2] ^= std::byte{1};  // Less than 1% of a float.
    const std::optional<Provenance> changed = repeat(nudged.get());
    const size_t new_results = changed ? count_new(results_in(nudged.get()), results) : 0;
    if (!changed || new_results < kLeastSamples ||
        10 * count_new(changed->own_uploads(), uploads) < 9 * new_results) {
      continue;
    }
    // Random numbers change with no nudge at all.
    const std::optional<Provenance> same = repeat(ArgumentCopies(before.get()).get());
    return same && count_new(same->own_uploads(), uploads) < kLeastSamples / 2;
  }
  return false;
}

}  // namespace grader

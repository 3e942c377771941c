#pragma once

#include <algorithm>
#include <optional>

namespace grader {

// C++23's std::ranges::contains.
template <class Range, class Value>
bool includes(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <class Map>
std::optional<typename Map::mapped_type> value_at(const Map& map,
                                                  const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace grader

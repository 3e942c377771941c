#pragma once

#include <algorithm>

namespace grader {

// C++23's std::ranges::contains.
template <class Range, class Value>
bool includes(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

}  // namespace grader

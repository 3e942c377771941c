// The compiler packs a function's local arrays into one frame. Their addresses are set far apart
// again, so that an overrun of one never lands in the next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

namespace grader::sim {

class LocalArrays {
 public:
  static constexpr uint32_t kAllocaShift = 512 << 10;  // What alloca adds lies above all of them.

  struct Array {
    uint32_t start = 0, end = 0;  // In the packed frame.
    uint32_t shift = 0;           // Takes those to its addresses.
  };

  LocalArrays() = default;
  LocalArrays(std::set<uint32_t> starts, uint32_t frame_bytes) {
    constexpr uint32_t kWidestGap = 64 << 10, kAlignment = 256;
    starts.insert(0);
    const auto room = static_cast<uint32_t>(kAllocaShift / (starts.size() + 1));
    const uint32_t gap = std::min(kWidestGap, room / kAlignment * kAlignment);
    arrays_.clear();
    for (const uint32_t start : starts) {
      if (!arrays_.empty()) arrays_.back().end = start;
      arrays_.push_back({start, frame_bytes, static_cast<uint32_t>(arrays_.size()) * gap});
    }
  }

  // From an offset in the packed frame to one from the frame's address.
  [[nodiscard]] uint64_t spread(uint64_t packed) const {
    const auto after = std::ranges::upper_bound(arrays_, packed, {}, &Array::start);
    return packed + (after - 1)->shift;
  }

  // The array that an offset from the frame's address is in, or has strayed from.
  [[nodiscard]] const Array& nearest(int64_t offset) const {
    const Array* array = arrays_.data();
    for (; array != &arrays_.back(); ++array) {
      if (offset < array->end + (int64_t{array->shift} + array[1].shift) / 2) break;
    }
    return *array;
  }

 private:
  std::vector<Array> arrays_{1};
};

}  // namespace grader::sim

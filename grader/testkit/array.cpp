#include "testkit/array.h"

#include <fmt/format.h>

#include "support/rounding.h"

namespace grader::testkit {
namespace {

// A NaN as a half, a bfloat16, a float and a double alike, and a huge number as an integer.
std::byte poison_at(size_t offset) { return offset % 2 == 0 ? std::byte{0xF5} : std::byte{0x7F}; }

}  // namespace

std::string Array::element_name(size_t index) const {
  if (columns == 0) return fmt::format("{}[{}]", name, index);
  return fmt::format("{}[{}] (row {}, column {})", name, index, index / columns, index % columns);
}

std::vector<std::byte> poison(size_t bytes) {
  std::vector<std::byte> pattern(bytes);
  for (size_t i = 0; i < bytes; ++i) pattern[i] = poison_at(i);
  return pattern;
}

bool is_poison(const Array& array, const std::vector<std::byte>& bytes, size_t index) {
  if (array.role != detail::Role::kOutput || index >= array.count) return false;
  for (size_t i = index * array.type.bytes; i < (index + 1) * array.type.bytes; ++i) {
    if (bytes[i] != poison_at(i)) return false;
  }
  return true;
}

OutputMap map_of_faults(const Array& array, const std::vector<std::byte>& bytes,
                        const std::vector<bool>& wrong) {
  const uint64_t columns = array.columns > 0 ? array.columns : wrong.size();
  OutputMap map{array.name, units_to_hold(wrong.size(), columns), columns};
  map.cell_rows = std::min<uint64_t>(map.rows, OutputMap::kMostCells);
  map.cell_columns = std::min<uint64_t>(map.columns, OutputMap::kMostCells);
  map.cells.assign(size_t{map.cell_rows} * map.cell_columns, OutputMap::kRight);
  for (size_t i = 0; i < wrong.size(); ++i) {
    if (!wrong[i]) continue;
    const size_t row = i / columns * map.cell_rows / map.rows;
    const size_t column = i % columns * map.cell_columns / columns;
    char& cell = map.cells[row * map.cell_columns + column];
    if (cell == OutputMap::kUnwritten) continue;
    cell = is_poison(array, bytes, i) ? OutputMap::kUnwritten : OutputMap::kWrong;
  }
  return map;
}

}  // namespace grader::testkit
